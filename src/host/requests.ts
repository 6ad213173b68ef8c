// The shape of every request. Nothing that a browser or another plugin sends is used unchecked.
import type { SchemaObject, ValidateFunction } from 'ajv'
import { PREFERENCE_KEYS, type Method, type RequestOf } from '../core/protocol.ts'
import { refuse } from './refusal.ts'
import { ajv, flag, id, index, listOf, shape, text } from './shape.ts'

const session = { sessionId: id }
/** A request that names a message in exactly one way. */
const aboutMessage = (required: object = {}, optional: object = {}): SchemaObject => ({
  ...shape({ ...session, ...required }, { seq: index, messageId: id, replyId: id, ...optional }),
  oneOf: ['seq', 'messageId', 'replyId'].map(key => ({ required: [key] })),
})
const upload = shape({
  type: { enum: ['image', 'file'] },
  name: { type: 'string', maxLength: 1024 },
  mediaType: { type: 'string', maxLength: 256 },
  data: text,
})

const isRequest: { [Name in Method]: ValidateFunction<RequestOf<Name>> } = {
  status: ajv.compile(shape({})),
  panels: ajv.compile(shape({})),
  conversation: ajv.compile(shape(session)),
  working: ajv.compile(shape(session)),
  preview: ajv.compile(aboutMessage()),
  exchange: ajv.compile(aboutMessage()),
  edit: ajv.compile(
    aboutMessage(
      { requestId: id },
      {
        text,
        keep: listOf(index),
        added: listOf(upload),
        model: shape({ provider: id, model: id }, { reasoningEffort: id }),
        archive: flag,
        timeZone: { type: 'string', pattern: '^[A-Za-z][A-Za-z0-9_+/-]{0,63}$' },
      },
    ),
  ),
  reveal: ajv.compile(shape(session)),
  arrive: ajv.compile(shape({ ...session, from: id }, { archive: flag })),
  takeHandback: ajv.compile(shape({ id })),
  listArchived: ajv.compile(shape({}, { limit: index })),
  restore: ajv.compile(shape({ sessionIds: listOf(id) })),
  setPreference: ajv.compile(shape({ key: { enum: PREFERENCE_KEYS } }, { value: flag })),
}

export const METHODS = Object.keys(isRequest)

export const isMethod = (name: string): name is Method => METHODS.includes(name)

export function checked<Name extends Method>(method: Name, request: unknown): RequestOf<Name> {
  const isValid: ValidateFunction<RequestOf<Name>> = isRequest[method]
  if (isValid(request)) return request
  const extra: unknown = isValid.errors?.[0]?.params.additionalProperty
  return refuse('bad-request', ajv.errorsText(isValid.errors, { dataVar: 'request' }) + (extra ? ` (${extra})` : ''))
}
