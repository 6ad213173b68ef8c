// How an edit is stored. Every later release must read this format; test/fixtures/stored-format-1 is a sample of it.
import type { ValidateFunction } from 'ajv'
import type { Edit } from '../core/lineage.ts'
import type { Block } from '../core/log/log.ts'
import { ajv, id, index, listOf, shape, text } from './shape.ts'

/** A queued message that an edit is about to discard, or has discarded. */
export interface QueuedMessage {
  id: string
  session: string
  content: Block[]
}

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
