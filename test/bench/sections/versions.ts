// What hundreds of versions of one large conversation cost, in memory and on disk. DSH 0.1 only.
import { readdir, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { call } from '../../harness/prompts.ts'
import { withLab } from '../lab.ts'
import { promptOf } from '../probe/long-log.ts'
import { median, number } from '../report.ts'

const TURNS = 200
const EDITS = Number(process.env.EDITS ?? 300)
const FILE_BYTES = 20_000

const megabytes = bytes => `${(bytes / 1e6).toFixed(2)} MB`

async function sizeOf(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true })
  const files = entries.filter(entry => entry.isFile()).map(entry => stat(join(entry.parentPath, entry.name)))
  return (await Promise.all(files)).reduce((sum, { size }) => sum + size, 0)
}

async function readingConversation(lab) {
  const { id, path } = await lab.sessions.create()
  const line = index => `${`line ${index} `.padEnd(63, crypto.randomUUID())}\n`
  await writeFile(join(path, 'notes'), Array.from({ length: FILE_BYTES / 64 }, (_, index) => line(index)).join(''))
  for (const turn of [1, 2, 3]) await lab.sessions.say(id, `${promptOf(turn)} ${call('read', { file_path: 'notes' })}`)
  const sessionId = await lab.probe('lengthen', { from: id, turns: TURNS })
  await lab.dsh.api('session.rename', { sessionId, title: 'Reading' })
  return sessionId
}

async function editOften({ report }, lab) {
  const versions = [await readingConversation(lab)]
  const [times, stored] = [[], join(lab.dsh.home, 'sessions')]
  async function edit() {
    const [{ seq }] = await lab.probe('lastTyped', { sessionId: versions.at(-1), count: 1 })
    const text = `Edit ${versions.length}. ${call('read', { file_path: 'notes' })}`
    const { sessionId, ms } = await lab.service('edit', { sessionId: versions.at(-1), seq, text })
    await lab.probe('idle', { sessionId })
    lab.model.requests.length = 0
    versions.push(sessionId)
    times.push(ms)
  }

  const original = await sizeOf(stored)
  await edit()
  const [heap, disk, loaded] = [await lab.probe('heap'), await sizeOf(stored), await lab.probe('loaded')]
  while (versions.length <= EDITS) await edit()

  const what = `${EDITS} edits of ${TURNS} turns that each read 20 kB`
  // The session whose turns were repeated is loaded too, and is no version.
  const agents = (await lab.probe('loaded')).filter(id => versions.includes(id) || !loaded.includes(id)).length
  report.goal(`Agents loaded after ${what}`, number(agents), '≤ 5', agents <= 5)
  report.ratio('Host heap then', await lab.probe('heap'), heap, 'after the first edit', 1.5, megabytes)
  report.ratio(
    'The last ten of those edits',
    median(times.slice(-10)),
    median(times.slice(0, 10)),
    'the first ten',
    1.5,
  )
  const perVersion = ((await sizeOf(stored)) - disk) / (EDITS - 1)
  report.ratio('One of those versions on disk', perVersion, original, 'the original', 1.1, megabytes)
}

export const versions = options => withLab(lab => editOften(options, lab))
