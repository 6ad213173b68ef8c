// Events for logs in which the model uses tools.
import { text } from './logs.ts'

let count = 0

/** A call and its result, in the shape of DSH 0.1. */
export function used(name, input, output) {
  const callId = `call ${++count}`
  const content = [{ type: 'tool-result', content: [text(output)] }]
  return [
    ['tool/call', { callId, name, arguments: JSON.stringify(input) }],
    ['tool/result', { message: { id: `result ${count}`, content, source: { kind: 'tool', callId } } }],
  ]
}

export const startedJob = id => used('bash', { command: 'serve' }, `started background job ${id}`)
