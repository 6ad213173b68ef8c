// Short ways to write the JSON Schemas of requests and stored records.
import { Ajv, type SchemaObject } from 'ajv'

export const ajv = new Ajv()

export const text = { type: 'string' }
export const id = { type: 'string', minLength: 1, maxLength: 256 }
export const index = { type: 'integer', minimum: 0 }
export const flag = { type: 'boolean' }
export const listOf = (items: object): object => ({ type: 'array', items })
export const shape = (required: object, optional: object = {}): SchemaObject => ({
  type: 'object',
  properties: { ...required, ...optional },
  required: Object.keys(required),
  additionalProperties: false,
})
