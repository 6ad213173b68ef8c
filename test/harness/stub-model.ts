// A model on loopback that streams OpenAI-style chat completions and remembers what it was asked.
//
// It answers "Reply to: <prompt>", unless the newest prompt holds a tag:
//   [silent]    no token until release()      [hold]   a few tokens, then waits for release()
//   [fail]      HTTP 400                      [think]  reasons first
//   [long]      1.6 kB in about 400 chunks    [call <tool> <json arguments>]  calls that tool first
//   [steps <n>] calls a tool n times in a row
// A summary or a title waits for release() if its request holds [slow summary] or [slow title].
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

const LONG_REPLY = '\n\n## Notes\n\nThe **parser** reads each line once, and `emit` writes the result in order.'.repeat(
  19,
)

const textOf = ({ content }) =>
  typeof content === 'string' ? content : (content ?? []).map(part => part.text ?? '').join('')

// DSH adds context of its own in the user role.
const isDshContext = text =>
  /^(<system-reminder>|Current runtime context|The approval policy changed|The user switched this)/.test(text)

function describeRequest(body, headers) {
  const typed = body.messages.filter(message => message.role === 'user' && !isDshContext(textOf(message)))
  const parts = typed.flatMap(message => (Array.isArray(message.content) ? message.content : []))
  return {
    at: performance.timeOrigin + performance.now(),
    sessionId: headers['x-deepseek-harness-session-id'],
    body,
    /** The user-role texts in order, without DSH's own context. */
    prompts: typed.map(textOf),
    /** Each image as base64, in order. */
    images: parts.filter(part => part.image_url).map(part => part.image_url.url.split(',')[1]),
    /** Whether the host hung up before the reply was complete. */
    aborted: false,
  }
}

/** `callsFor(prompt)` may give tool calls to make, one a step, as `[name, arguments]`. */
export async function startStubModel({ callsFor } = {}) {
  const requests = []
  let gate = Promise.withResolvers()
  let callCount = 0

  async function answer(request, { delta, finish }) {
    const prompt = request.prompts.at(-1) ?? ''
    const stream = (field, text) => text.match(/[^]{1,4}/gu).forEach(piece => delta({ [field]: piece }))
    const { messages } = request.body
    const asked = messages.findLastIndex(message => message.role === 'user' && !isDshContext(textOf(message)))
    const steps = messages.slice(asked).filter(message => message.role === 'assistant').length
    const [tool, input] = callsFor?.(prompt)[steps] ?? []
    const call = tool
      ? ['', tool, JSON.stringify(input)]
      : steps < Number(/\[steps (\d+)\]/.exec(prompt)?.[1])
        ? ['', 'glob', `{"pattern":"step-${steps}"}`]
        : steps === 0 && /\[call (\w+) (\{.*\})\]/.exec(prompt)
    if (prompt.includes('[think]')) stream('reasoning_content', 'Let me think about that step by step. '.repeat(8))
    if (call) {
      delta({ tool_calls: [{ index: 0, id: `call_${++callCount}`, type: 'function', function: { name: call[1] } }] })
      for (const piece of call[2].match(/.{1,8}/gu))
        delta({ tool_calls: [{ index: 0, function: { arguments: piece } }] })
      return finish('tool_calls')
    }
    if (prompt.includes('[silent]')) await gate.promise
    stream('content', `Reply to: ${prompt.slice(0, 200)}`)
    if (prompt.includes('[hold]')) await gate.promise
    if (prompt.includes('[long]')) stream('content', LONG_REPLY)
    finish('stop')
  }

  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => undefined)
    if (!body?.messages) return void response.writeHead(404).end()
    const send = data => response.write(`data: ${JSON.stringify(data)}\n\n`)
    const delta = value => send({ choices: [{ index: 0, delta: value }] })
    const finish = reason => {
      const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 }
      send({ choices: [{ index: 0, delta: {}, finish_reason: reason }], usage })
      response.end('data: [DONE]\n\n')
    }
    const canned = incoming.headers['x-deepseek-harness-compact']
      ? 'SUMMARY of the earlier turns.'
      : textOf(body.messages[0]).startsWith('Create a concise title') && 'Sample conversation'
    response.setHeader('content-type', 'text/event-stream')
    if (canned) {
      const slowTag = incoming.headers['x-deepseek-harness-compact'] ? '[slow summary]' : '[slow title]'
      if (body.messages.some(message => textOf(message).includes(slowTag))) await gate.promise
      delta({ content: canned })
      return finish('stop')
    }
    const request = describeRequest(body, incoming.headers)
    requests.push(request)
    response.on('close', () => (request.aborted = !response.writableEnded))
    if (!request.prompts.at(-1)?.includes('[fail]')) return answer(request, { delta, finish })
    response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":{"message":"The stub refuses."}}')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Conversation requests in order. Title and compaction requests are left out. */
    requests,
    /** Lets every reply that is waiting go on. */
    release() {
      gate.resolve()
      gate = Promise.withResolvers()
    },
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}
