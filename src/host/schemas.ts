// The shapes of what comes from outside: requests, and records read back from storage.
import { Ajv, type SchemaObject, type ValidateFunction } from 'ajv'
import type { Edit } from '../core/lineage.ts'
import type { Block } from '../core/log.ts'
import { PREFERENCE_KEYS, type Method, type RequestOf } from '../core/protocol.ts'
import { refuse } from './refusal.ts'

const ajv = new Ajv()

const text = { type: 'string' }
const id = { type: 'string', minLength: 1, maxLength: 256 }
const index = { type: 'integer', minimum: 0 }
const flag = { type: 'boolean' }
const listOf = (items: object): object => ({ type: 'array', items })
const shape = (required: object, optional: object = {}): SchemaObject => ({
  type: 'object',
  properties: { ...required, ...optional },
  required: Object.keys(required),
  additionalProperties: false,
})

const session = { sessionId: id }
const message = { ...shape(session, { seq: index, messageId: id, replyId: id }), minProperties: 2, maxProperties: 2 }
const upload = shape({
  type: { enum: ['image', 'file'] },
  name: { type: 'string', maxLength: 1024 },
  mediaType: { type: 'string', maxLength: 256 },
  data: text,
})

export const isRequest: { [Name in Method]: ValidateFunction<RequestOf<Name>> } = {
  status: ajv.compile(shape({})),
  panels: ajv.compile(shape({})),
  conversation: ajv.compile(shape(session)),
  working: ajv.compile(shape(session)),
  preview: ajv.compile(message),
  exchange: ajv.compile(message),
  edit: ajv.compile(
    shape(
      { ...session, requestId: id, seq: index },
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

export function checked<Name extends Method>(method: Name, request: unknown): RequestOf<Name> {
  const isValid: ValidateFunction<RequestOf<Name>> = isRequest[method]
  if (isValid(request)) return request
  const extra: unknown = isValid.errors?.[0]?.params.additionalProperty
  return refuse('bad-request', ajv.errorsText(isValid.errors, { dataVar: 'request' }) + (extra ? ` (${extra})` : ''))
}

/** A queued message that an edit is about to discard, or has discarded. */
export interface QueuedMessage {
  id: string
  session: string
  content: Block[]
}

/** docs/architecture.md describes this format. Every later release must read it. */
export interface EditRecord extends Edit {
  format: 1
  /** A failed edit is kept only until its queue has been handed back. */
  state: 'pending' | 'done' | 'failed'
  queue: QueuedMessage[]
}

const facts = shape({ id, excerpt: text, model: text, time: { type: 'number' } })

export const isEditRecord: ValidateFunction<EditRecord> = ajv.compile(
  shape({
    format: { const: 1 },
    state: { enum: ['pending', 'done', 'failed'] },
    session: id,
    source: id,
    position: index,
    replaced: facts,
    message: facts,
    requestId: id,
    queue: listOf(shape({ id, session: id, content: listOf({ type: 'object', required: ['type'] }) })),
  }),
)
