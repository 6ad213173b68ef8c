// Each form goes through `check`, and through the functions with which the installed DSH reads and applies patches.
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { inspect } from '../../src/cli/check/check.ts'
import { parseConfig } from '../../src/core/config.ts'
import { projectRoot } from '../harness/dsh.ts'
import { folderWith } from './run.ts'

const dshBin = realpathSync(join(projectRoot, 'test/dsh/node_modules/@deepseek-ai/dsh/lib/bin.js'))
const { composeEntries, loadOverlayPatches } = createRequire(dshBin)('@deepseek-ai/dsh-app-boot')

const OFF = '{ archiveOriginal: false }'
const override = `- id: chat-edit\n  config:\n    archiveOriginal: false\n`
const row = (id = 'chat-edit') => `{ id: ${id}, name: dsh-chat-edit, config: ${OFF} }`
const group = (rows, more = '') => `{ id: g, name: 'cordis:group', group: true, ${more} config: [${rows}] }`
const other = text => `- id: other\n  config:\n    ${text}\n${override}`
const later = id => `- id: ${id}\n  config: { stopActivity: false }\n`

/** A file that inserts the plugin stands in for the package's own layer. */
function askDsh(file, { installed }) {
  const files = installed ? [join(projectRoot, 'cordis.patch.yml'), file] : [file]
  const warnings = []
  const layers = [[{ insert: [{ id: 'other' }, { id: 'outer', group: true, config: [] }] }]]
  layers.push(...files.map(path => loadOverlayPatches('dsh', path)))
  const ours = (entries, off) =>
    entries.flatMap(({ id, name, group, config, disabled }) => {
      if (group) return ours(config, disabled || off)
      return name === 'dsh-chat-edit' ? { id, disabled: disabled || off, config: parseConfig(config).config } : []
    })
  return { rows: ours(composeEntries(layers, warning => warnings.push(warning))), warnings }
}

function bothOn(content) {
  const file = join(folderWith({ 'patch.yml': content }), 'patch.yml')
  const { rows, findings } = inspect([file])
  const errors = findings.filter(({ level }) => level === 'error')
  return {
    rows,
    errors: errors.map(({ place, message }) => `${place.slice(file.length + 1)} ${message}`),
    dsh: () => askDsh(file, { installed: !/name: dsh-chat-edit,/.test(content) }),
  }
}

test.for(
  Object.entries({
    'an override': override,
    'an empty list': '# nothing yet\n[]\n',
    'CRLF and a BOM': `\uFEFF${override.replaceAll('\n', '\r\n')}`,
    'lone CRs': override.replaceAll('\n', '\r'),
    'document markers': `---\n${override}...\n`,
    JSON: JSON.stringify([{ id: 'chat-edit', config: { archiveOriginal: false } }], null, '\t'),
    'a comment that touches a quote': other('a: "b"# c'),
    'booleans in capitals': '- id: chat-edit\n  config: { archiveOriginal: FALSE, stopActivity: False }',
    'standard tags': '- id: !!str chat-edit\n  config: !!map { archiveOriginal: !!bool false }',
    'braces closed on their own line': '- id: chat-edit\n  config: {\n    archiveOriginal: false,\n  }\n',
    'pasted JSON that is not indented': '- id: chat-edit\n  config: {\n"archiveOriginal": false\n}\n',
    'quotes and brackets that go on unindented': other('a: "b\nc"\n    d: !!js \'e +\nf\'\n    g: [[\n1],\n]'),
    'an anchor from another row': `- id: other\n  config: &c ${OFF}\n- id: chat-edit\n  config: *c`,
    'an anchor used 200 times': other(`a: [&x 1${', *x'.repeat(200)}]`),
    'a merge key in another row': other('<<: { a: 1 }'),
    '!!js in another row': other("a: !!js process.env.A ?? 'b'\n    b: !!js |\n      1 +\n      2"),
    'a later config, which replaces the whole': override + later('chat-edit'),
    'a bad config that a later one replaces': `- id: chat-edit\n  config: { nope: 1 }\n${override}`,
    'a later empty config': `${override}- id: chat-edit\n  config:\n`,
    'a later patch with no config': `${override}- id: chat-edit\n  disabled: true`,
    'disabled, then enabled': '- { id: chat-edit, disabled: true }\n- { id: chat-edit, disabled: false }',
    'disabled: no': '- { id: chat-edit, disabled: no }',
    'an override with the right name': `${override}  name: dsh-chat-edit`,
    'an override with an empty insert': `${override}  insert:`,
    'an insert': `- insert: [${row()}]`,
    'an insert, then an override': `- insert: [${row()}]\n${later('chat-edit')}`,
    'an insert under another id': `- insert: [${row('mine')}]\n${later('mine')}`,
    'a row in a group': `- insert: [${group(row())}]\n${later('chat-edit')}`,
    'a row in a disabled group': `- insert: [${group(row(), 'disabled: true,')}]`,
    'an insert into a group': `- insert: [${group('')}]\n- id: g\n  insert: [${row()}]`,
    'an insert into a group of another layer': `- id: outer\n  insert: [${row()}]`,
    'a row that an override makes a group for': `- insert: [{ id: g }]\n- { id: g, group: true, config: [${row()}] }`,
    'a group whose rows are replaced': `- insert: [${group(row('old'))}]\n- id: g\n  config: [${row('new')}]`,
  }),
)('check gives the rows that DSH does for %s', ([, content]) => {
  const { rows, errors, dsh } = bothOn(content)
  expect(errors).toEqual([])
  expect({ rows, warnings: [] }).toEqual(dsh())
})

test.for([
  ['an empty file', '', /^1:1 .*write \[\]/],
  ['a file of comments', '# none\n', /^1:1 .*write \[\]/],
  ['a mapping at the top', 'id: chat-edit\n', /^1:1 .*list of patches/],
  ['a patch that is text', `${override}- chat-edit`, /^4:3 .*mapping/],
  ['the template’s [] left above a patch', `[]\n${override}`, /^2:1 /],
  ['a repeated key', `${override}    archiveOriginal: true`, /^4:5 .*unique/],
  ['two documents', `${override}---\n${override}`, /^4:1 .*one YAML document/],
  ['tabs as indentation', '- id: chat-edit\n\tconfig: {}', /^2:2 .*tab/],
  ['a no-break space after a key', override.replace('id: ', 'id:\u00a0'), /^1:3 .*no-break/],
  ['a full-width colon', override.replace('config:', 'config：'), /^2:3 .*full-width colon/],
  ['a Markdown fence', `\`\`\`yaml\n${override}\`\`\``, /^1:1 .*Markdown/],
  ['a control character', other('a: \x1b[1m'), /^3:8 .*control character/],
  ['a bracket that is never closed', other('a: [1,\n2'), /^3:8 .*end with a ]/],
  ['a quote that is never closed', other('a: "b\nc'), /^3:8 .*quote/],
  ['an empty !!js', other('a: !!js'), /^3:\d+ .*needs an expression/],
  ['an alias with no anchor', other('a: *x'), /^3:8 .*&x/],
  ['!js for !!js', other('a: !js b'), /^3:8 .*!js/],
  ['!!js on a list', other('a: !!js [1]'), /^3:8 /],
  ['!!timestamp', other('a: !!timestamp 2026-01-01'), /^3:8 .*timestamp/],
  ['UTF-16', Buffer.from(`\uFEFF${override}`, 'utf16le'), /^1:1 .*UTF-8/],
  ['an insert that is not a list', `- insert: ${row()}`, /^1:3 .*list of rows/],
  ['an empty row', '- insert: [null]', /^1:12 .*mapping/],
])('check and DSH both refuse %s', ([, content, message]) => {
  const { errors, dsh } = bothOn(content)
  expect(errors).toEqual([expect.stringMatching(message)])
  expect(dsh).toThrow()
})

test.for([
  ['the package’s name as its id', later('dsh-chat-edit'), /^1:3 .*no row has the id/],
  ['no id', `- name: dsh-chat-edit\n  config: ${OFF}`, /^1:3 .*has no id/],
  ['a setting in the place of its id', '- archiveOriginal: false', /^1:3 .*has no id/],
  ['the wrong name', `${override}  name: chat-edit`, /^4:3 .*name is "dsh-chat-edit"/],
  ['an insert into a row that is no group', `- id: chat-edit\n  insert: [{ id: a }]`, /^1:3 .*not a group/],
  ['a target that an override put in a group', `- { id: outer, config: [${row('mine')}] }\n${later('mine')}`, /^2:3 /],
])('check reports a patch that DSH skips for having %s', ([, content, message]) => {
  const { errors, dsh } = bothOn(content)
  expect(errors).toEqual([expect.stringMatching(message)])
  expect(dsh().warnings).toHaveLength(1)
})

test.for([
  ['a merge key', `- id: chat-edit\n  config:\n    <<: ${OFF}`, /^3:5 <<: DSH has no merge keys/],
  ['"no" under %YAML 1.1', '%YAML 1.1\n---\n- id: chat-edit\n  config: { stopActivity: no }', /^4:13 .*found "no"/],
  ['a typo in pasted JSON', '- id: chat-edit\n  config: {\n "stop": false\n}', /^3:2 stop: unknown key/],
  ['a quoted boolean', '- id: chat-edit\n  config: { stopActivity: "false" }', /^2:13 .*found "false"/],
])('check reports %s, which reaches the plugin as an invalid config', ([, content, message]) => {
  const { errors, dsh } = bothOn(content)
  expect(errors).toEqual([expect.stringMatching(message)])
  expect(dsh().rows).toEqual([{ id: 'chat-edit', config: undefined }])
})
