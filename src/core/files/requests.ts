// The parts of requests that are about files.
import { flag, id, listOf, object, oneOf, string, type Shape } from '../shape.ts'
import type { FilePoint, ShownFile } from './types.ts'

/** It is only ever compared with the paths in the journal. */
export const filePath: Shape<string> = string({ minLength: 1, maxLength: 32_768 })

export const shownFiles: Shape<ShownFile[]> = listOf(object({ path: filePath, token: id, ticked: flag }))

const POINTS: Shape<FilePoint>[] = [
  object({ kind: oneOf(['before']), messageIds: listOf(id) }, { callId: id }),
  object({ kind: oneOf(['after']), messageIds: listOf(id) }, { withRestores: listOf(id) }),
  object({ kind: oneOf(['version']), sessionId: id }),
  object({ kind: oneOf(['turn']), messageId: id }),
  object({ kind: oneOf(['calls']), messageIds: listOf(id), callIds: listOf(id) }, { until: id }),
  object({ kind: oneOf(['undo']), restoreId: id }),
]

export const filePoint: Shape<FilePoint> = { oneOf: POINTS }
