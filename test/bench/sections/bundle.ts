// The code that a browser fetches, as DSH serves it.
import { gzipSync } from 'node:zlib'
import { withLab } from '../lab.ts'

/** Strings that survive minifying. */
const LIBRARIES = { ajv: 'must NOT have', yaml: 'tag:yaml.org' }

export const bundle = ({ report }) =>
  withLab(async ({ dsh }) => {
    const response = await fetch(new URL('/plugins/dsh-chat-edit/client.js', dsh.url))
    if (!response.ok) throw new Error(`client.js: HTTP ${response.status}`)
    const code = await response.text()

    const [plain, gzipped] = [Buffer.from(code), gzipSync(code)].map(bytes => bytes.length.toLocaleString('en-US'))
    const found = Object.keys(LIBRARIES).filter(name => code.includes(LIBRARIES[name]))
    const what = `ajv or yaml in the bundle of ${plain} bytes, ${gzipped} gzipped`
    report.goal(what, found.join(', ') || 'neither', 'neither', found.length === 0)
  })
