// DSH 0.2's `agents`, which has another contract for a seed.

export const agents = (root, settings) => ({
  get: sessionId => root.agents.get(sessionId),
  list: () => root.agents.list(),

  /** The constructor in core/session/src/index.ts, and the header's fields in session-format-v3-to-v4, 3a39e013. */
  create({ seed, inheritedEventCount, meta: { isSeeded, ...meta }, ...options }) {
    if (!isSeeded || inheritedEventCount !== seed.length || 'seedLength' in meta)
      throw new Error('a seeded session must inherit its whole seed')
    // assertReleasedV4Relationships, in the releases whose forks have a parent. They refuse it only at the next load.
    if (!meta.parentSession && seed.some(({ type }) => type === 'session-log-deepseek/delivery-accepted'))
      throw new Error("a session with no parent holds another's upload receipt")
    const marker = { type: 'session/end-seed', seq: seed.length, time: Date.now(), data: { inherited: true } }
    const taken = settings.seed === 'altered' ? JSON.parse(JSON.stringify(seed).replaceAll('Corrected', 'Other')) : seed
    return root.agents.create({ ...options, meta, seed: [...taken, marker] })
  },
})
