import { expect, it } from 'vitest'
import { modelHistory, promptOfReply } from '../../../src/core/log/log.ts'
import { logOf, message, step, turn } from './logs.ts'

it("takes a turn's first typed message as the prompt of its replies, and none for a turn that a job began", () => {
  const log = logOf(
    ['turn/start', { turn: 1 }],
    ...step(1, 1, message('one')),
    ...step(1, 2, message('steer')),
    ...turn(2, message('continue', 'retry')),
    ...turn(3, message('report', 'job')),
  )

  expect(promptOfReply(log, 'reply 1.2').data.id).toBe('one')
  expect(promptOfReply(log, 'reply 2.1').data.id).toBe('one')
  expect(promptOfReply(log, 'reply 3.1')).toBeUndefined()
})

it("leaves what compaction replaced out of the model's history", () => {
  const summary = ['user/message', message('summary', 'plugin'), { surfaceOp: {}, sourceEventSeqs: [3, 4] }]

  const history = modelHistory(logOf(...turn(1, message('one')), summary, ...turn(2, message('two'))))

  expect(history.map(({ id }) => id)).toEqual(['summary', 'two', 'reply 2.1'])
})
