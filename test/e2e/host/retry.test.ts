// Whatever an agent has done, a retry of the last message is that same moment again: for its model, and in what DSH shows.
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { call, inBackground } from '../../harness/prompts.ts'
import { until } from '../../harness/sessions.ts'
import { useWorld } from '../../harness/world.ts'

const world = useWorld()
const say = prompt => id => world.sessions.say(id, prompt)
const command = line => id => world.sessions.command(id, line).then(() => world.sessions.idle(id))
const feedback = async (method, request) =>
  (await world.dsh.api(`messageFeedback/${method}`, { args: { request } })).value
const hasEvent = async (id, matches) => (await world.sessions.events(id)).some(matches)

/** Waits for the turn that a notice begins. */
const untilNotice = (prompt, text) => async id => {
  const { length } = await world.sessions.events(id)
  await world.sessions.say(id, prompt)
  await until(() =>
    hasEvent(id, ({ seq, type, data }) => seq >= length && type === 'user/message' && text.test(data.content[0].text)),
  )
  await world.sessions.idle(id)
}

const ACTIONS = {
  chat: say('[think] [long] hello'),
  failure: say('[fail] this'),
  steps: say('[steps 2]'),
  read: say(call('read', { file_path: 'notes' })),
  write: say(call('write', { file_path: 'written', content: 'text' })),
  todos: say(call('todo_write', { todos: [{ content: 'Parse', status: 'in_progress' }] })),
  server: say(inBackground('while test -e notes; do sleep 1; done')),
  job: untilNotice(inBackground('echo done'), /^background job/),
  subagent: untilNotice(call('subagent', { description: 'Help', prompt: 'help' }), /^Background subagent/),
  plan: command('/plan'),
  planText: command('/plan design it'),
  planOff: command('/plan off'),
  compact: command('/compact'),
  rename: id => world.dsh.api('session.rename', { sessionId: id, title: 'Named' }),
  async goal(id) {
    await world.sessions.command(id, '/goal finish')
    await command('/goal pause')(id)
  },
  async steer(id) {
    const prompt = `[hold] ${crypto.randomUUID()}`
    await world.sessions.prompt(id, prompt)
    await world.request(prompt)
    await world.sessions.prompt(id, 'steer', 'steer')
    world.model.release()
    await world.sessions.idle(id)
  },
  async rate(id) {
    const reply = (await world.sessions.events(id)).findLast(({ type }) => type === 'assistant/message')
    if (reply)
      await feedback('put', { sessionId: id, messageId: reply.data.message.id, rating: 'negative', ifVersion: null })
  },
}

/** Each asks about the world, and leaves it as it was. */
const LAST_MESSAGES = [
  say('and now?'),
  say(call('job_list', {})),
  say(call('list_agents', {})),
  say(call('get_goal', {})),
  say(call('edit', { file_path: 'notes', old_string: 'absent', new_string: 'other' })),
  command('/plan think again'),
]

/** What the model got for the last message, and what DSH then shows of the session. */
async function momentIn(id) {
  const requests = world.model.requests.filter(request => request.sessionId === id)
  const { events, projections } = await world.sessions.history(id)
  const { plan, permissions, goal, todos, title } = projections.values
  const commands = events.flatMap(({ event: { type, data } }) =>
    type.startsWith('command/') ? [[data.commandId, data.kind]] : [],
  )
  return {
    requests: JSON.parse(JSON.stringify(requests.map(({ body }) => body)).replaceAll(/call_\d+/g, 'call')),
    shown: { plan, permissions, goal, todos, title, commands },
    ratings: (await feedback('list', { sessionId: id })).items.map(({ messageId, rating }) => [messageId, rating]),
  }
}

const conversations = fc.tuple(
  fc.array(fc.constantFrom(...Object.keys(ACTIONS)), { minLength: 3, maxLength: 8 }),
  fc.nat(LAST_MESSAGES.length - 1),
)
const sampled = await fc.sample(conversations, { seed: 20270104, numRuns: Number(process.env.CONVERSATIONS ?? 12) })

test.for(sampled)('a retry is the same moment again, after %j and last message %i', async ([actions, last]) => {
  const { id, path } = await world.sessions.create()
  await writeFile(join(path, 'notes'), 'text')
  // Not every machine has a sandbox that DSH can use.
  await world.sessions.command(id, '/permission danger-full-access')
  for (const action of actions) await ACTIONS[action](id)
  world.model.requests.length = 0
  await LAST_MESSAGES[last](id)
  const original = await momentIn(id)

  const version = await world.editAndArrive(id, -1)
  await world.sessions.idle(version.id)

  expect(original.requests).not.toEqual([])
  expect([await momentIn(version.id), version.stillVisible]).toEqual([original, []])
})
