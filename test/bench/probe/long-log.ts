// Makes a log of any length from a real one, by repeating its turns.

export const promptOf = turn => `Question ${turn}.`

/** The first two turns stay as they are, since they hold the title and the request header. The others repeat in order. */
export function lengthen(real, turns) {
  // A turn begins with its prompt's arrival in the inbox.
  const starts = real.filter(event => event.type === 'agent/inbox/spliced' && event.data.inserted.length > 0)
  const patterns = starts.slice(2).map(({ seq }, index) => real.slice(seq, starts[index + 3]?.seq))
  const log = real.slice(0, starts[2].seq)
  if (real.slice(log.length).some(({ type }) => type === 'request/header')) throw new Error('A header would repeat.')
  for (let turn = 3; turn <= turns; turn++) {
    const pattern = patterns[(turn - 3) % patterns.length]
    const shift = log.length - pattern[0].seq
    const copy = JSON.stringify(pattern)
      .replace(/"turn":\d+/g, `"turn":${turn}`)
      .replace(/"text":"Question \d+\./g, `"text":"${promptOf(turn)}`)
      .replace(/"(call_\d+|[\da-f]{8}-[\da-f-]{27})"/g, `"$1-${turn}"`)
    for (const event of JSON.parse(copy)) {
      event.seq += shift
      event.sourceEventSeqs &&= event.sourceEventSeqs.map(seq => seq + shift)
      log.push(event)
    }
  }
  return log
}
