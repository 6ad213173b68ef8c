// Nothing that a browser or another plugin sends is used unchecked.
import { Ajv } from 'ajv'
import { ENDPOINTS, type Method, type RequestOf } from '../../core/endpoints.ts'
import { refuse } from '../refusal.ts'

const ajv = new Ajv()

export const METHODS: string[] = Object.keys(ENDPOINTS)

export const isMethod = (name: string): name is Method => METHODS.includes(name)

export function checked<Name extends Method>(method: Name, request: unknown): RequestOf<Name> {
  const isValid = ajv.compile<RequestOf<Name>>(ENDPOINTS[method].request)
  if (isValid(request)) return request
  const extra: unknown = isValid.errors?.[0]?.params.additionalProperty
  return refuse('bad-request', ajv.errorsText(isValid.errors, { dataVar: 'request' }) + (extra ? ` (${extra})` : ''))
}

// Ajv keeps what it has compiled, so the first edit does not wait for it.
for (const { request } of Object.values(ENDPOINTS)) ajv.compile(request)
