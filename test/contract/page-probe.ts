// A browser half that hands the real page port to a test, and draws nothing. It is served in the plugin's place.
import { connect } from '../../src/client/dsh/index.ts'

export const name = 'chat-edit'

export function apply(ctx) {
  connect(ctx, page => {
    const heard = []
    page.onShownArchived(session => heard.push({ archived: session }))
    page.onHostChange(change => heard.push({ changed: change.conversation }))
    page.onReconnect(() => heard.push('reconnected'))
    const nothing = () => null
    const surfaces = { MessageActions: nothing, MessageBody: nothing, TurnActions: nothing, Versions: nothing }
    const keyboard = { editLast: nothing, step: nothing, describePicker: nothing, openPicker: nothing }
    page.addChatSurfaces({ ...surfaces, Step: nothing, AboveComposer: nothing, keyboard, versionsLabel: () => 'Probe' })
    window.probe = { page, heard }
  })
}
