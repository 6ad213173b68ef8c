import { nodeKeyOf, type Context, type Line } from './line.ts'

export function line01(ctx: Context): Line {
  const sessionOf = (sessionId: string): any => ctx.get('sessions').binding(sessionId)?.session

  return {
    needs: ['sessions.open', 'conversation.resolveImage', 'conversation.createDraftImages'],
    call: (method, request) => ctx.get('connection').rpc.call('/chat-edit', method, request),
    // A session stays loaded for as long as it is listed.
    retain: sessionId => ({ ready: async () => sessionOf(sessionId).open?.(), release() {} }),
    hasLoaded: (sessionId, messageId) =>
      sessionOf(sessionId).getSnapshot().chat.nodes.get(nodeKeyOf(messageId)) !== undefined,
    open: sessionId => ctx.get('sessions').open(sessionId),
    imageUrl: (sessionId, ref) => ctx.get('conversation').resolveImage(sessionId, ref),

    moveAttachments(from, to) {
      const { imageIds } = from.state.getSnapshot()
      if (imageIds.length > 0 && !to.addImages(imageIds)) return false
      for (const id of imageIds) from.removeImage(id)
      return true
    },

    addImages: (to, _sessionId, files) =>
      to.addImages(
        ctx
          .get('conversation')
          .createDraftImages(files)
          .map(({ id }: { id: string }) => id),
      ),
  }
}
