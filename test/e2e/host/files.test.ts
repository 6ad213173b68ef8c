// The tool hooks on the real DSH, and on the stand-in for 0.2.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { call } from '../../harness/prompts.ts'
import { useWorld } from '../../harness/world.ts'
import { outline, snapshot } from '../../host/files/lab.ts'

const bash = (command, extra) => call('bash', { command, description: 'run', ...extra })

describe.each(['0.1', '0.2'])('on DSH %s', line => {
  const world = useWorld({ line })
  const planOf = async (sessionId, point) => (await world.call('filePlan', { sessionId, point })).value
  const start = async id => ({
    kind: 'before',
    messageIds: (await world.sessions.typed(id)).map(message => message.id),
  })

  it("records file tools, the shell and a sub-agent as the conversation's, and puts them back", async () => {
    const { id, path } = await world.sessions.create()
    writeFileSync(join(path, 'old.txt'), 'one\n')
    const before = snapshot(path)
    for (const prompt of [
      call('write', { file_path: 'src/new.txt', content: 'new' }),
      call('read', { file_path: 'old.txt' }),
      call('edit', { file_path: 'old.txt', old_string: 'one', new_string: 'two' }),
      bash('echo shell > shell.txt'),
      call('subagent', { description: 'work', prompt: bash('echo child > child.txt'), run_in_background: false }),
    ]) {
      await world.sessions.say(id, prompt)
    }
    await expect.poll(() => existsSync(join(path, 'child.txt'))).toBe(true)
    await expect.poll(async () => (await world.call('working', { sessionId: id })).value).toEqual([])
    const point = await start(id)

    const plan = await planOf(id, point)
    expect(plan.gaps).toEqual([])
    expect(world.dsh.output).not.toContain('[chat-edit]')
    expect(plan.files).toMatchObject([
      { path: 'child.txt', selected: true, duringCommand: true },
      { path: 'old.txt', selected: true, duringCommand: false },
      { path: 'shell.txt', selected: true, duringCommand: true },
      { path: 'src/new.txt', selected: true, duringCommand: false },
    ])
    await world.call('restoreFiles', { requestId: line, sessionId: id, point })
    expect(snapshot(path)).toEqual(before)
  })

  it("lists a background job's later write as unclear, and restores nothing while a turn runs", async () => {
    const { id, path } = await world.sessions.create(
      bash('until test -e go; do sleep 0.05; done; echo late > late.txt; sleep 600', { run_in_background: true }),
    )
    const point = await start(id)
    await planOf(id, point)
    writeFileSync(join(path, 'go'), '')
    await expect.poll(() => readFileSync(join(path, 'late.txt'), 'utf8')).toBe('late\n')
    await world.sessions.prompt(id, '[hold]')
    await world.request('[hold]')

    expect(outline(await planOf(id, point))).toEqual({ go: 'added unclear', 'late.txt': 'added unclear' })
    const shownFiles = (await planOf(id, point)).files.map(({ path, token }) => ({ path, token, ticked: true }))
    expect(await world.call('restoreFiles', { requestId: 'busy', sessionId: id, point, shownFiles })).toMatchObject({
      code: 'files-busy',
    })
  })
})
