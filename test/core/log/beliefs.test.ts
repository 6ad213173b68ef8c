import { describe, expect, test } from 'vitest'
import { beliefsOf } from '../../../src/core/log/beliefs.ts'
import { logOf, message, text } from './logs.ts'
import { startedJob, used } from './tool-logs.ts'

const jobsOf = (...events) => [...beliefsOf(logOf(...events)).jobs.keys()]
const notice = (id, kind = 'plugin') => ['user/message', message(`background job ${id} (bash: serve) finished`, kind)]

describe('the jobs that a model counts on', () => {
  test.each([
    ['a shell', startedJob('bash-1')],
    ['a sub-agent', used('subagent', {}, 'started background subagent job bash-1')],
    ['a slow command on 0.2', used('bash', {}, 'a\n[still running after 60ms; moved to background job bash-1]\nb')],
    [
      'a program in code mode',
      [['tool/code-dispatch', { name: 'bash', arguments: {}, content: [text('started background job bash-1')] }]],
    ],
  ])('include one started by %s', (_, events) => expect(jobsOf(...events)).toEqual(['bash-1']))

  test.each([
    ['its notice came', [notice('bash-1')]],
    ['it killed it', used('job_kill', { job_id: 'bash-1' }, 'requested cancellation of job bash-1')],
    ['it read its end', used('job_output', { job_id: 'bash-1' }, 'bye\n[status: completed, exit code: 0]')],
  ])('leave one out after %s', (_, events) => {
    expect(jobsOf(...startedJob('bash-1'), ...startedJob('bash-10'), ...events)).toEqual(['bash-10'])
  })

  test('keep one that was read while it ran, or that the user only spoke of', () => {
    const read = used('job_output', { job_id: 'bash-1' }, '[status: failed]\n[status: running]')
    expect(jobsOf(...startedJob('bash-1'), ...read, notice('bash-1', 'user'))).toEqual(['bash-1'])
  })

  test('include a new job that has the id of an ended one', () => {
    expect(jobsOf(...startedJob('bash-1'), notice('bash-1'), ...startedJob('bash-1'))).toEqual(['bash-1'])
  })

  test('do not come from a file that quotes a start', () => {
    const file = 'started background job bash-1\n[still running after 60ms; moved to background job bash-2]'
    expect(jobsOf(...used('read', {}, file))).toEqual([])
  })
})

test('a model waits for a sub-agent from each task until its report, which may be just arriving', () => {
  const report = { ...message('finished'), source: { kind: 'subagent-settled', senderSessionId: 'helper' } }
  const log = logOf(
    ...used('subagent', {}, 'started subagent helper'),
    ['user/message', report],
    ...used('send_message', {}, 'message queued as the next turn for subagent helper'),
  )
  const waits = (length, arriving) => beliefsOf(log.slice(0, length), arriving).awaited.has('helper')
  expect([waits(2), waits(3), waits(5), waits(5, [report])]).toEqual([true, false, true, false])
})

test('a model counts on its sub-agents, and on the shell and reminders that it last used', () => {
  const log = logOf(
    ...used('subagent', {}, 'started subagent helper'),
    ...used('bash', {}, ''),
    ...used('schedule_create', {}, '{}'),
    ...used('bash', {}, ''),
  )
  const { subagents, terminal, schedule } = beliefsOf(log)
  expect([[...subagents.keys()], terminal.seq, schedule.seq]).toEqual([['helper'], 7, 5])
})
