// A model on loopback for any DSH line: 0.1 asks for chat completions, and 0.2 for Messages.
// Each line adds context of its own in the user role, so the check's prompts are words that start with "say-".
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** Each gives the events that carry a text, and those that end the reply. */
const FORMATS = {
  completions: content => [
    [{ choices: [{ index: 0, delta: { content } }] }],
    [{ choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] }, '[DONE]'],
  ],
  // As llm/llm-deepseek/src/translate.ts reads them in 0.2.3-alpha.2.
  messages: text => [
    [
      { type: 'message_start', message: { usage: { input_tokens: 100 } } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
    ],
    [
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 20 } },
      { type: 'message_stop' },
    ],
  ],
}

const frame = events => events.map(event => `data: ${event === '[DONE]' ? event : JSON.stringify(event)}\n\n`).join('')

/** It answers "Reply to: <prompt>", and never finishes if the prompt ends in "-forever". */
export async function startModel() {
  const requests = []

  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => undefined)
    // Refusing an upload makes 0.2 send its images inline.
    if (!body?.messages) return void response.writeHead(404).end()
    const parts = body.messages.flatMap(({ role, content }) => (role === 'user' ? content : []))
    const prompts = parts.flatMap(part => (part.text ?? String(part)).match(/say-[a-z-]+/g) ?? [])
    const request = { prompts, model: body.model, images: parts.filter(part => part.type?.startsWith('image')).length }
    // A request with no tools is for a title.
    const isTurn = body.tools?.length > 0
    if (isTurn) requests.push(request)
    response.on('close', () => (request.aborted = !response.writableEnded))

    const format = incoming.url.endsWith('/messages') ? FORMATS.messages : FORMATS.completions
    const [opening, ending] = format(isTurn ? `Reply to: ${prompts.at(-1)}` : `${prompts[0]}`)
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(frame(opening))
    if (!isTurn || !prompts.at(-1)?.endsWith('-forever')) response.end(frame(ending))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  }
}
