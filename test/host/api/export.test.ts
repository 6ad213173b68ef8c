import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { useFakeWorld } from '../../fakes/plugin.ts'
import { projectRoot } from '../../harness/dsh.ts'

const { world } = useFakeWorld()

const exported = async (sessionId, as) => (await world.service.export({ sessionId, as })).value
const typed = async sessionId => (await world.sessions.typed(sessionId)).map(({ text }) => text)

async function threeVersions() {
  const { id } = await world.sessions.create('shared', 'first', 'dropped')
  const second = (await world.editAndArrive(id, 1, 'second')).id
  return [id, second, (await world.editAndArrive(second, 1, 'third')).id]
}

/** As docs/export.md says to. */
function transcriptOf(versions, sessionId) {
  const { source, inherited, messages } = versions.find(version => version.sessionId === sessionId)
  return [...(inherited > 0 ? transcriptOf(versions, source).slice(0, inherited) : []), ...messages]
}

test('gives the version on screen, or all three, as Markdown', async () => {
  const [, , third] = await threeVersions()
  const prompts = ({ content }) => marked.lexer(content).flatMap(token => (token.type === 'code' ? token.text : []))

  expect(prompts(await exported(third, 'markdown'))).toEqual(['shared', 'third'])
  const all = await exported(third, 'all-markdown')
  expect(prompts(all)).toEqual(['shared', 'first', 'dropped', 'second', 'third'])
  expect(all.content).toContain('## Version 3 · edit · current\n\nAs version 2 up to and including message 1.')
  expect(all.content).toContain('> Reply to: dropped')
})

test('gives a tree that holds every transcript, also past a deleted version, with only documented keys', async () => {
  const [first, second, third] = await threeVersions()
  const [, { id: messageId }] = await world.sessions.typed(third)
  await world.service.label({ sessionId: third, messageId, name: 'Best', hidden: true })
  world.dsh.sessions.delete(second)
  const keys = new Set()

  const { content } = await exported(first, 'all-json')
  const tree = JSON.parse(content, (key, value) => (keys.add(key), value))

  expect(tree).toMatchObject({ format: 1, head: third, versions: [{ kind: 'original' }, { messages: null }, {}] })
  for (const id of [first, third])
    expect(transcriptOf(tree.versions, id).map(({ prompt }) => prompt)).toEqual(await typed(id))
  expect(tree.versions[2].messages[1]).toMatchObject({ name: 'Best', hidden: true, reply: 'Reply to: third' })
  const manual = readFileSync(join(projectRoot, 'docs/export.md'), 'utf8')
  expect([...keys].filter(key => /^\D/.test(key) && !manual.includes(`\`${key}\``))).toEqual([])
})

test('keeps prompts, names and the title as text, and lets no reply spill over', async () => {
  const prompts = ['<img src=x> `<kept>`\n````js\nunclosed', '```\n# Heading\n<script>alert(1)</script>']
  const { id } = await world.sessions.create(prompts[0], 'two')
  const { id: edited } = await world.editAndArrive(id, 1, prompts[1])
  const name = '<i>[a](b)</i> *x* #'
  await world.service.label({ sessionId: id, messageId: (await world.sessions.typed(edited))[1].id, name })
  await world.dsh.api('session.rename', { sessionId: edited, title: '../<b>计划</b>' })

  const file = await exported(edited, 'markdown')

  const html = marked.parse(file.content)
  expect(marked.lexer(file.content).flatMap(token => (token.type === 'code' ? token.text : []))).toEqual(prompts)
  expect(html).not.toMatch(/<(img|script|i|b|a|em)[ >]/)
  expect(html).toContain('<h2>Message 2 · &lt;i&gt;[a](b)&lt;/i&gt; *x* #</h2>')
  expect(html).toContain('<code>&lt;kept&gt;</code>')
  expect(file.name).toBe('b 计划 b.md')
})
