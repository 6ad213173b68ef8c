import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { BOTH_LINES, useWorld } from '../harness/world.ts'

const world = useWorld()

async function openEditor(...earlier) {
  const { id, path } = await world.sessions.create()
  const skill = '---\nname: review\ndescription: Reviews code.\n---\nSteps of the review.'
  const many = Array.from({ length: 12 }, (_, number) => `lib/${number}.c`)
  for (const file of [...many, 'src/store.ts', 'src/story.md', 'my notes/plan.md', '.dsh/skills/review/SKILL.md']) {
    await mkdir(dirname(join(path, file)), { recursive: true })
    await writeFile(join(path, file), skill)
  }
  for (const prompt of [...earlier, 'one']) await world.sessions.say(id, prompt)
  const tab = await world.open(id)
  await tab.openEditor(earlier.length)
  await tab.textbox.clear()
  const list = tab.page.getByRole('listbox', { name: 'Suggestions' })
  return { tab, list, keyboard: tab.page.keyboard, text: () => tab.textbox.inputValue() }
}

it('sends what the composer would for a skill, a file and a session', BOTH_LINES, async () => {
  const other = await world.sessions.create('the secret is 4242')
  await world.dsh.api('session.rename', { sessionId: other.id, title: 'Zebra' })
  const { tab, keyboard } = await openEditor()
  async function typeAll() {
    for (const [typed, offered] of [
      ['/rev', /review/],
      ['@src/store', /store\.ts/],
      ['@"my notes/p', /plan\.md/],
      ['@Zeb', /Zebra/],
    ]) {
      await keyboard.type(typed)
      await expect
        .poll(() => tab.page.getByRole('listbox').getByRole('option').allTextContents())
        .toEqual([expect.stringMatching(offered)])
      await keyboard.press('Enter')
    }
    await keyboard.type('go')
    await keyboard.press('Enter')
  }

  await typeAll()
  await tab.page.getByText('2/2').waitFor()
  const edited = await tab.current()
  await world.sessions.idle(edited)
  await tab.composer.focus()
  await typeAll()

  await expect.poll(() => world.sessions.typed(edited)).toHaveLength(2)
  const typed = await world.sessions.typed(edited)
  const [fromEditor, fromComposer] = await Promise.all(
    typed.map(({ seq }) => world.call('plan', { sessionId: edited, seq })),
  )
  expect(fromEditor.value.text).toMatch(
    /^\/review @src\/store\.ts @"my notes\/plan\.md" @\[Zebra\]\(dsh-session:\S+\) go$/,
  )
  expect(fromEditor.value.text).toBe(fromComposer.value.text)
})

it(
  'picks with a fast Enter, closes only the list on Esc, and leaves undo and input methods alone',
  BOTH_LINES,
  async () => {
    const { tab, list, keyboard, text } = await openEditor()

    const gate = Promise.withResolvers()
    await tab.page.route('**/fileReferences/list', route => gate.promise.then(() => route.continue()))
    await keyboard.type('see @src/sto')
    await keyboard.press('Enter')
    expect(await text()).toBe('see @src/sto')
    gate.resolve()
    await expect.poll(text).toBe('see @src/store.ts ')
    await keyboard.press('Control+z')
    expect(await text()).toBe('see @src/sto')

    // The undo has asked for suggestions too, and a second answer would put the highlight back at the top.
    await tab.textbox.fill('')
    await list.waitFor({ state: 'detached' })
    await tab.textbox.fill('see @src/sto')
    await list.getByRole('option').nth(1).waitFor()
    await tab.textbox.dispatchEvent('keydown', { key: 'Enter', isComposing: true })
    await keyboard.press('ArrowDown')
    expect(await list.getByRole('option', { selected: true }).textContent()).toContain('story.md')
    await keyboard.press('Escape')
    await list.waitFor({ state: 'detached' })
    expect(await text()).toBe('see @src/sto')

    await tab.textbox.fill('@sr')
    await list.getByRole('option', { name: /src\/ /, selected: true }).waitFor()
    await keyboard.press('Enter')
    expect(await text()).toBe(world.line === '0.2' ? '@src/ ' : '@src/')
    await tab.textbox.fill('@sr')
    await list.getByRole('option', { name: /src\/ /, selected: true }).waitFor()
    await keyboard.press('Tab')
    await list.getByRole('option', { name: /story\.md/ }).click()
    expect(await text()).toBe('@src/story.md ')

    await tab.textbox.fill('ask @nobody-here')
    await keyboard.press('Enter')
    await world.request('ask @nobody-here')
  },
)

it('stays in view far down a chat, and sends no space after a last pick', async () => {
  const { tab, list, keyboard } = await openEditor('[long]')
  const before = await tab.textbox.boundingBox()

  await tab.textbox.fill('see @lib/')
  await list.getByRole('option').nth(11).waitFor()
  await keyboard.press('ArrowUp')
  const [last, frame] = [await list.getByRole('option', { selected: true }).boundingBox(), await list.boundingBox()]
  expect(frame.y + frame.height - last.y).toBeCloseTo(last.height, -1)
  expect(await tab.textbox.boundingBox()).toEqual(before)

  await tab.textbox.fill('see @src/store')
  await keyboard.press('Enter')
  await list.waitFor({ state: 'detached' })
  await keyboard.press('Enter')

  await world.request('see @src/store.ts')
})
