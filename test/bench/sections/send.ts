// An edit against a plain send and against DSH's own fork, by length and kind of conversation.
import { editInBrowser, forkAndPrompt, plainSend, returnTo } from '../actions.ts'
import { withLab } from '../lab.ts'
import { interleave, number } from '../report.ts'

const TIMES_THE_BASELINE = { 100: 0.33, 200: 0.25, 1000: 0.2 }

async function measure(lab, kind, turns, runs) {
  const conversation = await lab.conversation(kind, turns)
  const tab = await lab.open(conversation.id)
  return interleave(
    runs,
    async () => {
      const edit = await editInBrowser(lab, tab, conversation)
      await returnTo(lab, tab, conversation)
      return edit
    },
    async () => {
      const fork = await forkAndPrompt(lab, conversation)
      // The plain send goes to the copy, so that the original keeps its length.
      await tab.go(fork.sessionId, fork.text)
      const plain = await plainSend(lab, tab)
      await returnTo(lab, tab, conversation)
      return { baseline: fork.toRequest, plainToRequest: plain.toRequest, plainToBubble: plain.toBubble }
    },
  )
}

export async function send({ report, runs, kinds, lengths }) {
  for (const turns of lengths) {
    for (const kind of kinds) {
      const times = await withLab(lab => measure(lab, kind, turns, turns < 1000 ? runs : Math.min(runs, 3)))
      const where = `${number(turns)} ${kind} turns`
      const goal =
        turns in TIMES_THE_BASELINE
          ? [times.baseline, 'the baseline', TIMES_THE_BASELINE[turns]]
          : [times.plainToRequest, 'a plain send', 1.5]
      report.ratio(`Send to model request, ${where}`, times.toRequest, ...goal)
      report.ratio(`Send to bubble, ${where}`, times.toBubble, times.plainToBubble, 'a plain send', 0.25)
      const { preparing, creating, storing, firstStep, plainToRequest, baseline } = times
      report.phases(where, preparing, creating, storing, firstStep, plainToRequest, baseline)
      const { blankFrames, jump } = times.worst
      const seen = `${blankFrames} blank frames, moves ${number(jump)} px`
      report.goal(`The branch takes over, ${where}`, seen, 'no blank frame or jump', blankFrames === 0 && jump <= 1)
    }
  }
}
