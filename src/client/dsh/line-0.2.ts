// DSH 0.2.0-rc.2 to 0.2.3, written from its source.
import type { Line } from './line.ts'
import { inputOf, type Context, type Services02 } from './services.ts'

export function line02(ctx: Context<Services02>): Line {
  return {
    needs: ['sessions.retain', 'uiWorkspace.openSession', 'uiConversation.imageUrl'],
    composerKey: sessionId => `dsh.conversation.${sessionId}`,
    call: (method, request) => ctx.get('connection').rpc.call('/api', `chat-edit/${method}`, request),

    retain(sessionId) {
      const reference = ctx.get('sessions').retain(sessionId, { source: 'chat-edit' })
      return { ready: () => reference.ready, release: () => reference.release() }
    },

    loadedNodes(sessionId) {
      // The chat is not mounted while another of the session's tabs is.
      const view = document.querySelector(`[data-conversation-session="${CSS.escape(sessionId)}"] [data-chat-flow]`)
      const rows = view?.querySelectorAll<HTMLElement>('[data-chat-anchor-key]')
      return rows && [...rows].flatMap(row => row.dataset.chatAnchorKey ?? [])
    },

    open: sessionId => ctx.get('uiWorkspace').openSession(sessionId),
    imageUrl: (sessionId, ref) => ctx.get('uiConversation').imageUrl(sessionId, ref),

    moveAttachments(fromSessionId, toSessionId) {
      const from = inputOf(ctx, fromSessionId)
      const ids = from?.state.getSnapshot().attachmentIds ?? []
      if (ids.length === 0) return true
      // A file's upload receipt is good for one session only.
      const conversation = ctx.get('conversation')
      if (!conversation.rebindDraftFiles || !inputOf(ctx, toSessionId)?.addAttachments(ids)) return false
      conversation.rebindDraftFiles(toSessionId, ids, true)
      for (const id of ids) from?.removeAttachment(id)
      return true
    },

    addImages(sessionId, files) {
      const drafts = ctx.get('conversation').createDrafts?.(sessionId, files, true)
      return (drafts && inputOf(ctx, sessionId)?.addAttachments(drafts.map(({ id }) => id))) ?? false
    },
  }
}
