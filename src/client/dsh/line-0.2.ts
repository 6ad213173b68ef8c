// DSH 0.2.0-rc.2 to 0.2.3, written from its source.
import { nodeKeyOf, type Context, type Line } from './line.ts'

export function line02(ctx: Context): Line {
  return {
    needs: ['sessions.retain', 'uiWorkspace.openSession', 'uiConversation.imageUrl'],
    call: (method, request) => ctx.get('connection').rpc.call('/api', `chat-edit/${method}`, request),

    retain(sessionId) {
      const reference = ctx.get('sessions').retain(sessionId, { source: 'chat-edit' })
      return { ready: () => reference.ready, release: () => reference.release() }
    },

    hasLoaded(sessionId, messageId) {
      // The chat is not mounted while another of the session's tabs is.
      const view = document.querySelector(`[data-conversation-session="${CSS.escape(sessionId)}"] [data-chat-flow]`)
      return view
        ? view.querySelector(`[data-chat-anchor-key="${CSS.escape(nodeKeyOf(messageId))}"]`) !== null
        : undefined
    },

    open: sessionId => ctx.get('uiWorkspace').openSession(sessionId),
    imageUrl: (sessionId, ref) => ctx.get('uiConversation').imageUrl(sessionId, ref),

    moveAttachments(from, to, toSessionId) {
      const { attachmentIds } = from.state.getSnapshot()
      if (attachmentIds.length === 0) return true
      // A file's upload receipt is good for one session only.
      const conversation = ctx.get('conversation')
      if (!conversation.rebindDraftFiles || !to.addAttachments(attachmentIds)) return false
      conversation.rebindDraftFiles(toSessionId, attachmentIds, true)
      for (const id of attachmentIds) from.removeAttachment(id)
      return true
    },

    addImages(to, sessionId, files) {
      const drafts = ctx.get('conversation').createDrafts?.(sessionId, files, true)
      return drafts !== undefined && to.addAttachments(drafts.map(({ id }: { id: string }) => id))
    },
  }
}
