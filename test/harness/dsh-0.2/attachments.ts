// DSH 0.2's file attachments and offloaded images.
import { createHash } from 'node:crypto'
import { TEXT_MODEL } from '../dsh.ts'

export function attachments(root) {
  const files = new Map()

  /** attachment/attachment/src/index.ts, 3a39e013. */
  const store = {
    imageLimits: root.attachments.imageLimits,
    saveImages: images => root.attachments.saveImages(images),
    async saveFile({ data, name = 'file' }) {
      const attachmentId = `sha256:${createHash('sha256').update(data).digest('hex')}`
      files.set(attachmentId, Buffer.from(data))
      return { attachmentId, name, bytes: data.byteLength }
    },
  }

  /**
   * llm/llm/src/content.ts, 3a39e013: a model gets a line of text for a file, for an offloaded image, and for any
   * image if it takes none. There a file's line gives its path; here its content, to show what was stored.
   * compaction/compaction-image-offload/src/projection.ts, 3a39e013: an offload leaves its message as it was.
   */
  function forTheModel(message, { session: { events }, model }) {
    const offloaded = events
      .flatMap(({ type, data }) => (type === 'image/offload' ? data.targets : []))
      .flatMap(({ seq, imageIndexes }) => (events[seq].data.id === message.id ? imageIndexes : []))
    let images = 0
    const content = message.content.map(block => {
      const { attachmentId, name } = block.attachment ?? {}
      if (block.type === 'file') return { type: 'text', text: `[${name}: ${files.get(attachmentId)}] ` }
      if (block.type === 'image' && offloaded.includes(images++)) return { type: 'text', text: `[${name} offloaded] ` }
      if (block.type === 'image' && model?.current().model === TEXT_MODEL.model)
        return { type: 'text', text: `[${name} omitted] ` }
      return block
    })
    return { ...message, content }
  }

  root.on('agent/created', ({ agent }) => {
    const { session } = agent
    const derive = session.deriveMessages.bind(session)
    session.deriveMessages = () =>
      derive().map(message => (message.content.some(block => block.attachment) ? forTheModel(message, agent) : message))
  })

  const controls = {
    /** Sends `text` with files, given as `{ [name]: content }`. */
    async promptWithFiles({ sessionId, text, files: named }) {
      const save = async ([name, content]) => ({
        type: 'file',
        attachment: await store.saveFile({ name, data: Buffer.from(content) }),
      })
      const content = [...(await Promise.all(Object.entries(named).map(save))), { type: 'text', text }]
      const agent = root.agents.get(sessionId)
      agent.followup({ id: crypto.randomUUID(), role: 'user', content, source: { kind: 'user' } })
      await agent.whenIdle()
    },
  }
  return { store, controls }
}
