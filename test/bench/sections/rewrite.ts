// Rewrites, timed inside the host. Each is made where it copies the most: early for two, and a redo at the end.
import { withLab } from '../lab.ts'
import { sideBySide } from '../report.ts'

export const rewrite = ({ report, runs }) =>
  withLab(async lab => {
    const conversations = []
    for (const turns of [5, 200]) {
      const { id } = await lab.conversation('mixed', turns)
      const replies = (await lab.sessions.replies(id)).filter(({ text }) => text)
      conversations.push({ id, early: replies[1].id, last: replies.at(-1).id })
    }

    const times = await sideBySide(runs, conversations, async ({ id, early, last }) => {
      async function timed(method, replyId, text) {
        const { ms, sessionId } = await lab.service(method, { sessionId: id, replyId, text })
        await lab.sessions.idle(sessionId)
        await lab.service('unarchive', id)
        return ms
      }
      return {
        correctReply: await timed('correctReply', early, 'Corrected.'),
        removeTurn: await timed('removeTurn', early),
        redoFrom: await timed('redoFrom', last, 'Be brief.'),
      }
    })
    for (const [method, pair] of Object.entries(times))
      report.feature(`Service: \`${method}\``, '5 / 200 turns', ...pair)
  })
