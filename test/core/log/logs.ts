// Small logs in DSH's shape, for the pure code.

export const text = value => ({ type: 'text', text: value })
export const image = name => ({ type: 'image', attachment: { attachmentId: name, name, bytes: 10 } })

/** A message whose id is its text. */
export const message = (id, kind = 'user') => ({ id, role: 'user', content: [text(id)], source: { kind } })

export const queued = (...inserted) => ['agent/inbox/spliced', { inserted }]

export const step = (turn, number, ...messages) => [
  ['step/start', { turn, step: number }],
  ...messages.map(each => ['user/message', each]),
  ['assistant/message', { message: { id: `reply ${turn}.${number}`, content: [] } }],
]

export const turn = (number, ...messages) => [
  queued(...messages),
  ['turn/start', { turn: number }],
  ...step(number, 1, ...messages),
  ['turn/end', { turn: number }],
]

/** Each event is `[type, data, further fields]`. */
export const logOf = (...events) => events.map(([type, data, rest], seq) => ({ type, data, seq, time: seq, ...rest }))

export const seqOf = (log, id) => log.findIndex(event => event.type === 'user/message' && event.data.id === id)
