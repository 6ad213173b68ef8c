// What tests do and ask again and again, on the real DSH and on the fake one alike.
import { until } from './sessions.ts'

const valueOf = result => (result.ok ? result.value : Promise.reject(new Error(result.message)))

export const shortcutsFor = world => ({
  /** Edits the typed message at `index` through the endpoint. */
  async edit(sessionId, index, text, extra) {
    const { seq } = (await world.sessions.typed(sessionId)).at(index)
    return world.call('edit', { requestId: crypto.randomUUID(), sessionId, seq, text, ...extra })
  },

  /** What the editor is told of the typed message at `index`. */
  async plan(sessionId, index) {
    const { seq } = (await world.sessions.typed(sessionId)).at(index)
    return valueOf(await world.call('plan', { sessionId, seq }))
  },

  /** Edits as the editor does. Gives the new session as `id`, with the arrival, once the model has been asked. */
  async editAndArrive(from, index, text, extra) {
    const { sessionId } = await valueOf(await world.edit(from, index, text, extra))
    const arrival = await valueOf(await world.call('arrived', { sessionId }))
    const isAsked = () => world.model.requests.some(request => request.sessionId === sessionId)
    await until(async () => isAsked() || !(await world.sessions.summary(sessionId)).running)
    return { id: sessionId, ...arrival }
  },

  /** Rewrites at the reply with this index, through the endpoint. */
  async rewrite(kind, sessionId, index, extra) {
    const { seq } = (await world.sessions.replies(sessionId)).at(index)
    return world.call('rewrite', { requestId: crypto.randomUUID(), kind, sessionId, seq, ...extra })
  },

  /** Rewrites as the browser does. Gives the new session, once it is idle. */
  async rewriteAndArrive(...request) {
    const { sessionId } = await valueOf(await world.rewrite(...request))
    await valueOf(await world.call('arrived', { sessionId }))
    await world.sessions.idle(sessionId)
    return sessionId
  },

  /** Switches to a version as the browser does. Gives both replies in one. */
  async switchTo(sessionId, from) {
    const switched = await valueOf(await world.call('switch', { sessionId, from }))
    return { ...switched, ...(await valueOf(await world.call('arrived', { sessionId }))) }
  },

  /** The model request whose newest prompt is `text`, once it has come. */
  request: text => until(() => world.model.requests.findLast(request => request.prompts.at(-1) === text)),
})

export const questionsAbout = world => ({
  /** A conversation whose second turn is running, with a message queued behind it. */
  async busyConversation() {
    const conversation = await world.sessions.create('one')
    const running = `[hold] in ${conversation.name}`
    await world.sessions.prompt(conversation.id, running)
    const turn = await world.request(running)
    await world.sessions.prompt(conversation.id, 'queued')
    return { ...conversation, turn }
  },

  /** An edit of the last typed message, to be sent once or again. Its text is unique. */
  async editRequest(sessionId) {
    const { seq } = (await world.sessions.typed(sessionId)).at(-1)
    const requestId = crypto.randomUUID()
    return { requestId, sessionId, seq, text: `edited ${requestId}` }
  },

  /** The history of each model request whose newest prompt is `text`. */
  sent: text => world.model.requests.map(({ prompts }) => prompts).filter(prompts => prompts.at(-1) === text),

  /** The versions that edits made, the sidebar's rows, and the texts that wait for a composer. */
  async stateOf(conversation) {
    const { versions, handbacks } = await valueOf(await world.call('conversation', { sessionId: conversation.id }))
    return {
      versions: versions.map(({ session }) => session),
      rows: (await world.sessions.rows(conversation)).visible.toSorted(),
      handedBack: handbacks.map(({ content }) => content.at(-1).text),
    }
  },

  /** For the last typed message. */
  editAndArrive: (from, text, extra) => world.editAndArrive(from, -1, text, extra),
})
