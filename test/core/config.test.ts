import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { parse, stringify } from 'yaml'
import schema from '../../schema/config.schema.json' with { type: 'json' }
import { parseConfig } from '../../src/core/config.ts'

const read = path => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8')
const problemsOf = yaml => parseConfig(parse(yaml)).problems.map(problem => problem.message)
const defaults = parseConfig(undefined).config

it("has the bundle's patch spell out the schema's defaults", () => {
  expect(parse(read('cordis.patch.yml'))).toEqual([
    { insert: [{ id: 'chat-edit', name: 'dsh-chat-edit', config: defaults }] },
  ])
})

it('has every key in the manual, with the values, default and description of the schema', () => {
  const byType = { boolean: 'true, false', integer: 'a whole number from 1', array: 'a list of texts' }
  const allowed = facts => facts.enum?.join(', ') ?? byType[facts.type]
  const rows = (properties, prefix) =>
    Object.entries(properties).flatMap(([key, { properties: inner, ...facts }]) =>
      inner
        ? rows(inner, `${key}.`)
        : [[prefix + key, allowed(facts), stringify(facts.default).trim(), facts.description]],
    )
  const table = /^\| Key .*\n.*\n((?:\|.*\n)+)/m.exec(read('docs/configuration.md'))[1]
  const cells = line =>
    line
      .split('|')
      .slice(1, -1)
      .map(cell => cell.replaceAll('`', '').trim())

  expect(table.trim().split('\n').map(cells)).toEqual(rows(schema.properties, ''))
})

it('fills in what is left out, an empty section included, and does not change its input', () => {
  const raw = Object.freeze(parse('editable:\neditor:\n  sendKey: mod-enter'))

  expect(parseConfig(raw).config).toEqual({ ...defaults, editor: { ...defaults.editor, sendKey: 'mod-enter' } })
  expect(raw).toEqual({ editable: null, editor: { sendKey: 'mod-enter' } })
})

it.each([
  [
    'editor: { sendkey: enter }',
    'editor.sendkey: unknown key; did you mean "sendKey"? Allowed: doubleClick, sendKey, upArrow',
  ],
  ['editor.sendKey: enter', 'a dot does not nest keys in YAML. Under config, write editor: { sendKey: "enter" }.'],
  ['editor.sendkey: enter', 'did you mean "editor.sendKey"? Under config, write editor: { sendKey: "enter" }.'],
  ['sendKey: enter', 'sendKey: unknown key; did you mean "editor.sendKey"?'],
  ['attachments: { images: Keep }', 'attachments.images: found "Keep". Allowed: keep, drop, block'],
  ['archiveOriginal: no', 'archiveOriginal: found "no". Allowed: true, false'],
  ['files: { keepDays: 0 }', 'files.keepDays: found 0. Allowed: a whole number from 1'],
  ['files: { neverCopy: .env }', 'files.neverCopy: found ".env". Allowed: a list of texts'],
  ['files: { neverCopy: [7] }', 'files.neverCopy.0: found 7. Allowed: a text'],
  ['stopActivity:', 'stopActivity: found null. Allowed: true, false'],
  [
    'editable: false',
    'editable: found false. Allowed: a mapping with the keys first, followUp, steering, replies, whileRunning',
  ],
  ['- archiveOriginal', 'config: found ["archiveOriginal"]. Allowed: a mapping'],
])('names the key, what was found and what is allowed in %j', (yaml, message) => {
  expect(problemsOf(yaml)).toEqual([expect.stringContaining(message)])
})

it('reports every problem at once', () => {
  expect(problemsOf('archiveOriginal: 1\neditor: { sendKey: tab }\ntypo: true')).toHaveLength(3)
})
