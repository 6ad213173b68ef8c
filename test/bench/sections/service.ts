// The `chatEdit` service, timed inside the host. The scale section has its two lists.
import { editByService } from '../actions.ts'
import { withLab } from '../lab.ts'
import { sideBySide } from '../report.ts'

export const service = ({ report, runs }) =>
  withLab(async lab => {
    const conversations = [await lab.conversation('mixed', 5), await lab.conversation('mixed', 1000)]
    const times = await sideBySide(runs, conversations, async conversation => {
      const { id, target } = conversation
      const timed = async (method, argument) => (await lab.service(method, argument)).ms
      return {
        edit: (await editByService(lab, conversation)).ms,
        getText: await timed('getText', { sessionId: id, seq: target.seq }),
        unarchive: await timed('unarchive', id),
        archive: await timed('archive', id),
      }
    })
    for (const [method, pair] of Object.entries(times))
      report.feature(`Service: \`${method}\``, '5 / 1,000 turns', ...pair)
  })
