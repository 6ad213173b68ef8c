// A browser context as DSH 0.2 gives it to a plugin. This function is sent to the page as text, so it imports nothing.

export function presentInBrowser(factory, require, replaceUserRows) {
  const React = require('react')
  const settings = {
    /** Which shape the official user row has: that of '0.2.0', '0.2.1' or '0.2.2'. */
    row: '0.2.2',
    /** Services that the page lacks. */
    missing: [],
    ...JSON.parse(localStorage.getItem('dsh-0.2')),
  }
  const references = new Set()

  // client/ui-conversation/src/client/stores.ts, 3a39e013: a composer is saved under another key.
  for (const method of ['getItem', 'setItem', 'removeItem']) {
    const original = Storage.prototype[method]
    Storage.prototype[method] = function (key, ...rest) {
      return original.call(this, key.replace('dsh.conversation.chat.', 'dsh.conversation.'), ...rest)
    }
  }

  /** client/ui-primitives/src/markdown/MarkdownText.tsx, upstream 398f0663: `labels` has no default. */
  const primitives = '@deepseek-ai/dsh-client-ui-primitives'
  const MarkdownText = ({ text, labels }) =>
    React.createElement(require(primitives).MarkdownText, { text, codeLabels: labels.code })
  const plugin = factory(id => (id === primitives ? { MarkdownText } : require(id)))

  function servicesOn(ctx) {
    const [sessions, conversation] = [ctx.get('sessions'), ctx.get('conversation')]

    // api/session-controller/src/client/sessions/service.ts, 3a39e013: only a retained session has a binding.
    // client/ui-workspace/src/client/navigation.ts, 3a39e013: the main view lets go of a session that is archived.
    function binding(sessionId) {
      const isShown = sessions.list.getSnapshot().current === sessionId
      const isRetained = [...references].some(reference => reference.sessionId === sessionId)
      return isShown || isRetained ? sessions.binding(sessionId) : undefined
    }

    function retain(sessionId, { source }) {
      const ready = sessions.binding(sessionId).session.open()
      const reference = { sessionId, source, ready, release: () => void references.delete(reference) }
      references.add(reference)
      return reference
    }

    /** client/ui-conversation/src/client/contract/input.ts, 3a39e013. */
    function inputFor(scope) {
      const input = conversation.input.for(scope)
      function getSnapshot() {
        const { imageIds, ...state } = input.state.getSnapshot()
        return { ...state, attachmentIds: imageIds }
      }
      return {
        state: { getSnapshot },
        setDraft: text => input.setDraft(text),
        addAttachments: ids => input.addImages(ids),
        removeAttachment: id => input.removeImage(id),
      }
    }

    /** client/ui-reference/src/client/index.ts, 3a39e013: a folder is mentioned, unless the pick goes into it. */
    const withFolders = source => ({
      ...source,
      candidates: async (...request) =>
        (await source.candidates(...request)).map(each => ({ ...each, drill: each.name.endsWith('/') })),
      onPick(pick) {
        const outcome = source.onPick(pick)
        return outcome?.continue && pick.action === 'pick' ? { insert: { clipboardText: outcome.text } } : outcome
      },
    })
    const triggers = ctx.get('inputTriggers')

    return {
      inputTriggers: {
        live: { sources: triggers?.live.sources.map(withFolders) },
        registerSource: source => triggers?.registerSource(source),
      },
      sessions: { list: sessions.list, binding, retain },
      uiWorkspace: { openSession: sessionId => sessions.open(sessionId) },
      uiConversation: {
        // client/ui-conversation/src/client/conversation/historical-images.ts, 3a39e013.
        async imageUrl(sessionId, ref) {
          if (!binding(sessionId)) throw new Error(`unknown session ${sessionId}`)
          return conversation.resolveImage(sessionId, ref)
        },
      },
      // client/ui-conversation/src/client/service.ts, eb0a43c7 and 3a39e013. Drafts here are images, with no upload.
      conversation: {
        input: { for: inputFor },
        createDrafts: (_sessionId, files) => conversation.createDraftImages(files),
        rebindDraftFiles() {},
      },
    }
  }

  function present(ctx) {
    function get(name) {
      if (settings.missing.includes(name)) return undefined
      const services = servicesOn(ctx)
      return name in services ? services[name] : ctx.get(name)
    }
    return {
      get,
      effect: start => ctx.effect(start),
      on: (event, listener) => ctx.on(event, listener),
      inject: (names, apply) =>
        ctx.inject(names, scope => (names.every(present(scope).get) ? apply(present(scope)) : undefined)),
    }
  }

  /** client/ui-conversation/src/client/skeleton/ConversationContent.tsx, eb0a43c7. */
  function MarkSession({ sessionId }) {
    React.useLayoutEffect(() => {
      const view = document.querySelector('[data-conversation-scroll]').parentElement
      view.dataset.conversationSession = sessionId
      return () => delete view.dataset.conversationSession
    }, [sessionId])
    return null
  }

  return {
    name: plugin.name,
    inject: ['slots', 'sessions', 'conversation'],
    apply(ctx) {
      const header = 'conversation.session.header.actions'
      ctx.slots.inject(header, () => ctx.slots.register({ name: header, id: 'dsh-0.2' }, MarkSession))
      replaceUserRows(ctx, React, settings)
      plugin.apply(present(ctx))
    },
  }
}
