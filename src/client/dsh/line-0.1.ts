import type { Line } from './line.ts'
import { inputOf, type Context, type Services01 } from './services.ts'

export function line01(ctx: Context<Services01>): Line {
  return {
    needs: ['sessions.open', 'conversation.resolveImage', 'conversation.createDraftImages'],
    composerKey: sessionId => `dsh.conversation.chat.${sessionId}`,
    call: (method, request) => ctx.get('connection').rpc.call('/chat-edit', method, request),
    // A session stays loaded for as long as it is listed.
    retain: sessionId => ({
      ready: async () => ctx.get('sessions').binding(sessionId)?.session.open?.(),
      release() {},
    }),
    loadedNodes: sessionId => ctx.get('sessions').binding(sessionId)?.session.getSnapshot().chat.order,
    open: sessionId => ctx.get('sessions').open(sessionId),
    imageUrl: (sessionId, ref) => ctx.get('conversation').resolveImage(sessionId, ref),

    moveAttachments(fromSessionId, toSessionId) {
      const from = inputOf(ctx, fromSessionId)
      const ids = from?.state.getSnapshot().imageIds ?? []
      if (ids.length > 0 && !inputOf(ctx, toSessionId)?.addImages(ids)) return false
      for (const id of ids) from?.removeImage(id)
      return true
    },

    addImages(sessionId, files) {
      const drafts = ctx.get('conversation').createDraftImages(files)
      return inputOf(ctx, sessionId)?.addImages(drafts.map(({ id }) => id)) ?? false
    },
  }
}
