// The three shapes of DSH 0.2's official user row. This function is sent to the page as text, so it imports nothing.
// All follow client/ui-chat/src/client/chat/MessageItem.tsx and register-node-renderers.ts.

export function replaceUserRows(ctx, { createElement: h, memo, useEffect, useState }, settings) {
  const name = 'conversation.chat.node'
  const before = 'conversation.chat.user.before'
  const { slots } = ctx

  function Picture({ attachment, loadImage }) {
    const [src, setSrc] = useState()
    useEffect(() => void loadImage(attachment).then(setSrc), [attachment.attachmentId])
    return h('img', { src, alt: attachment.name, width: 64, height: 64 })
  }

  const bubble = (content, drawImage) =>
    h(
      'div',
      { style: { whiteSpace: 'pre-wrap' } },
      ...content.map(block =>
        block.type === 'image' ? drawImage(block) : h('div', null, block.text ?? block.attachment.name),
      ),
    )

  /** client/ui-chat/src/client/chat/MessageIconActions.tsx, d885a4cb. */
  const row = (t, ...children) =>
    h(
      'div',
      { style: { display: 'flex', flexDirection: 'column', alignItems: 'flex-end' } },
      ...children,
      h('div', { 'data-clock': 'start', style: { display: 'flex' } }, h('button', null, t('copy'))),
    )

  const contentOf = ({ node, renderFactorySlot, loadImage }) =>
    renderFactorySlot('conversation.chat.user.content', { content: node.data.content, loadImage })

  const SHAPES = {
    // eb0a43c7: the row draws its own bubble.
    '0.2.0': ({ node, t, renderMessageImages }) =>
      row(
        t,
        bubble(node.data.content, image => renderMessageImages({ images: [image], align: 'end' })),
      ),
    // 26da1105: a factory draws it.
    '0.2.1': props => row(props.t, contentOf(props)),
    // 3a39e013: other plugins can draw above it.
    '0.2.2': props => {
      const { node, t, renderSlotChain } = props
      const decoration = renderSlotChain(before, { source: node.data.source, kind: node.kind }, { fallback: null })
      return row(t, decoration, contentOf(props))
    },
  }
  // Only `user` declares the chain. `steering` is given a function that draws nothing.
  const CHAIN_OPTIONS = {
    user: { children: { [before]: { kind: 'chain', scope: 'session' } } },
    steering: { inject: () => ({ renderSlotChain: () => null }) },
  }

  slots.inject(name, function* () {
    // client/ui-renderer/src/client/scoped-slots.tsx and client/ui-chat/src/client/chat/ChatNodeSeat.tsx, 3a39e013.
    const spec = slots.spec(name)
    spec.inject = {
      ...spec.inject,
      loadImage: ref => ctx.conversation.resolveImage(ctx.sessions.list.getSnapshot().current, ref),
      renderFactorySlot: (_factory, { content, loadImage }) =>
        bubble(content, ({ attachment }) => h(Picture, { attachment, loadImage })),
    }
    const Row = memo(SHAPES[settings.row])
    for (const key of ['user', 'steering']) {
      // A plugin cannot remove another's entry, so 0.1's gets a key that no node has.
      const old = slots.entries(name).find(({ options }) => options.key === key)
      old.options.key = `${key} of 0.1`
      yield slots.register({ name, key, locale: old.locale, ...(settings.row === '0.2.2' && CHAIN_OPTIONS[key]) }, Row)
    }
  })

  // Another plugin's decoration, for a tab whose settings give its text.
  if (settings.decoration)
    slots.inject(before, () =>
      slots.register({ name: before, select: ({ source }) => source }, () => h('div', null, settings.decoration)),
    )
}
