import { expect, it } from 'vitest'
import { modelAt } from '../../../src/core/log/log.ts'
import { answerTo, promptsIn } from '../../../src/core/log/prompts.ts'

const text = words => [{ type: 'text', text: words }]
const start = ['turn/start', {}]
const typed = id => ['user/message', { id, content: text(id), source: { kind: 'user' } }]
const header = model => ['request/header', { header: { config: { model } } }]
const reply = (words, usage) => ['assistant/message', { message: { content: text(words) }, usage }]
const chunk = words => ['assistant/chunk', { chunk: { type: 'text-delta', text: words } }]
const end = (kind, error) => ['turn/end', { reason: { kind, error } }]
const logOf = (...events) => events.map(([type, data], seq) => ({ type, data, seq, time: seq * 1000 }))

it('gives each message its model and how its turn ended', () => {
  const turns = [
    [start, typed('done'), header('a'), reply('1'), typed('steer'), header('b'), reply('2'), end('completed')],
    [start, typed('failed'), end('error'), start, typed('never ended'), start, typed('long'), end('max-tokens')],
    [start, typed('new kind'), end('forked'), start, typed('last')],
  ]
  const log = logOf(...turns.flat())

  const prompts = promptsIn(log, true)

  expect(prompts.map(({ outcome }) => outcome).join()).toBe('completed,completed,failed,stopped,cut-off,ended,running')
  expect(prompts.map(({ model }) => model)).toEqual(prompts.map(({ time }) => modelAt(log, time / 1000)))
  expect(promptsIn(log, false).at(-1).outcome).toBe('stopped')
})

it('adds up a turn’s tokens and time, and says why it failed', () => {
  const usage = { inputTokens: 10, cacheReadTokens: 90, outputTokens: 5 }
  const log = logOf(start, typed('a'), reply('1', usage), reply('2', usage), end('error', { message: 'No.' }), start)

  expect(answerTo(log, 1, 99_000)).toEqual({
    reply: '1\n\n2',
    toolCalls: 0,
    tokens: { input: 200, output: 10 },
    durationMs: 3000,
    outcome: 'failed',
    error: 'No.',
  })
})

it('has the reply so far while it streams', () => {
  const log = logOf(start, typed('a'), chunk('1'), reply('1'), chunk('ha'), chunk('lf'))

  expect(answerTo(log, 1, 8000)).toMatchObject({
    reply: '1\n\nhalf',
    outcome: 'running',
    durationMs: 7000,
    tokens: undefined,
  })
})
