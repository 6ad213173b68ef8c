// The code that a browser fetches, as DSH serves it.
import { withLab } from '../lab.ts'

const LIMIT_BYTES = 64_000
/** Strings that survive minifying. */
const LIBRARIES = { ajv: 'must NOT have', yaml: 'tag:yaml.org' }

export const bundle = ({ report }) =>
  withLab(async ({ dsh }) => {
    const response = await fetch(new URL('/plugins/dsh-chat-edit/client.js', dsh.url))
    if (!response.ok) throw new Error(`client.js: HTTP ${response.status}`)
    const main = await response.text()
    const { value: panels } = await dsh.call('/chat-edit', 'panels')

    function reportSize(what, code) {
      const bytes = Buffer.byteLength(code)
      report.goal(what, `${bytes.toLocaleString('en-US')} bytes`, '≤ 64,000 bytes', bytes <= LIMIT_BYTES)
    }
    reportSize('Bundle that every page loads', main)
    const lazy = Buffer.byteLength(panels).toLocaleString('en-US')
    reportSize(`The same plus the ${lazy} bytes of the Versions tab and Settings, fetched on first use`, main + panels)
    const found = Object.keys(LIBRARIES).filter(name => (main + panels).includes(LIBRARIES[name]))
    report.goal('ajv or yaml in either', found.join(', ') || 'neither', 'neither', found.length === 0)
  })
