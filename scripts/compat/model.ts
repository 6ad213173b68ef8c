// A model on loopback for any DSH line: 0.1 asks for chat completions, and 0.2 for Messages.
// Each line adds context of its own in the user role, so the check's prompts are words that start with "say-".
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** Each gives the events that carry a text or a tool call, and those that end the reply. */
const FORMATS = {
  completions({ text, id, name, input }) {
    const call = { index: 0, id, type: 'function', function: { name, arguments: input } }
    return [
      [{ choices: [{ index: 0, delta: name ? { tool_calls: [call] } : { content: text } }] }],
      [{ choices: [{ index: 0, delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }] }, '[DONE]'],
    ]
  },
  // As llm/llm-deepseek/src/translate.ts reads them in 0.2.3-alpha.2.
  messages({ text, id, name, input }) {
    const block = name ? { type: 'tool_use', id, name, input: {} } : { type: 'text', text: '' }
    const delta = name ? { type: 'input_json_delta', partial_json: input } : { type: 'text_delta', text }
    return [
      [
        { type: 'message_start', message: { usage: { input_tokens: 100 } } },
        { type: 'content_block_start', index: 0, content_block: block },
        { type: 'content_block_delta', index: 0, delta },
      ],
      [
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 20 } },
        { type: 'message_stop' },
      ],
    ]
  },
}

const frame = events => events.map(event => `data: ${event === '[DONE]' ? event : JSON.stringify(event)}\n\n`).join('')

const textOf = content =>
  typeof content === 'string' ? content : (content ?? []).map(part => part.text ?? textOf(part.content)).join('\n')

/** On 0.2 a tool's result is in the user role too. */
const saidIn = ({ role, content }) =>
  role === 'user' ? [content].flat().filter(part => part.type !== 'tool_result') : []

const promptsIn = message => saidIn(message).flatMap(part => (part.text ?? String(part)).match(/say-[a-z-]+/g) ?? [])

function describeRequest({ messages, model, tools = [] }) {
  const sincePrompt = messages.slice(messages.findLastIndex(message => promptsIn(message).length > 0))
  return {
    model,
    prompts: messages.flatMap(promptsIn),
    images: messages.flatMap(saidIn).filter(part => part.type?.startsWith('image')).length,
    tools: tools.map(tool => tool.name ?? tool.function?.name),
    /** Of each message but the system's. */
    texts: messages.filter(({ role }) => role !== 'system').map(({ content }) => textOf(content)),
    /** How often the model has answered the newest prompt. */
    step: sincePrompt.filter(({ role }) => role === 'assistant').length,
  }
}

/** It answers "Reply to: <prompt>", and finishes only on `release` if the prompt ends in "-forever". */
export async function startModel() {
  const requests = []
  const calls = {}
  const held = []

  function answerTo({ prompts, tools, step }) {
    // A request with no tools is for a title.
    if (tools.length === 0) return { text: `${prompts[0]}` }
    const [name, input] = calls[prompts.at(-1)]?.[step] ?? []
    return { text: `Reply to: ${prompts.at(-1)}`, id: `call_${requests.length}`, name, input: JSON.stringify(input) }
  }

  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => undefined)
    // Refusing an upload makes 0.2 send its images inline.
    if (!body?.messages) return void response.writeHead(404).end()
    const request = describeRequest(body)
    const isTurn = request.tools.length > 0
    if (isTurn) requests.push(request)
    response.on('close', () => (request.aborted = !response.writableEnded))

    const format = incoming.url.endsWith('/messages') ? FORMATS.messages : FORMATS.completions
    const [opening, ending] = format(answerTo(request))
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(frame(opening))
    const finish = () => response.end(frame(ending))
    if (isTurn && request.prompts.at(-1)?.endsWith('-forever')) held.push(finish)
    else finish()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /** By prompt: the tools to call before the reply, one a step, as `[name, arguments]`. */
    calls,
    release: () => held.splice(0).forEach(finish => finish()),
    close: () => server.close().closeAllConnections(),
  }
}
