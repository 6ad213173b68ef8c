// What a new version inherits from a real agent, judged by what its model gets and what its tools can do.
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { fixtureRow } from '../../fixtures/faults.ts'
import { agentsAtWork, isAlive } from '../../harness/agents.ts'
import { call } from '../../harness/prompts.ts'
import { until } from '../../harness/sessions.ts'
import { useWorld } from '../../harness/world.ts'

describe.each(['0.1', '0.2'])('on DSH %s, a new version', line => {
  const world = useWorld({ line, rows: [fixtureRow('command-plugin')] })
  const { conversationWithJob, startSubagent } = agentsAtWork(world)
  const onlyOn = only => test.runIf(line === only)
  const requestsOf = id => world.model.requests.filter(request => request.sessionId === id)
  const messagesOf = id => requestsOf(id).at(-1).body.messages
  const lastResultIn = id => messagesOf(id).findLast(({ role }) => role === 'tool').content
  const notesIn = id =>
    messagesOf(id).flatMap(({ content }) => (content?.includes('has other versions') ? content : []))
  const rowsOf = async conversation => (await world.sessions.rows(conversation)).visible
  const shownIn = async id => (await world.sessions.history(id)).projections.values
  const feedback = async (method, request) =>
    (await world.dsh.api(`messageFeedback/${method}`, { args: { request } })).value

  /** Edits a message, and gives the new version once it has answered. */
  async function redo(from, index, text, extra) {
    const { id } = await world.editAndArrive(from, index, text, extra)
    await world.sessions.idle(id)
    return id
  }

  describe('has the job of a kept turn', () => {
    test('under its id, through further edits and a switch, and is told of its end once', async () => {
      const conversation = await conversationWithJob()
      const second = await redo(conversation.id, 1, call('job_output', { job_id: conversation.job }))
      expect([lastResultIn(second), notesIn(second)]).toEqual([expect.stringContaining('[status: running]'), []])
      const third = await redo(second, 1, 'third')
      await world.switchTo(second, third)
      expect([isAlive(conversation.pid), await rowsOf(conversation)]).toEqual([true, [second]])
      world.model.requests.length = 0

      await conversation.finish()

      await until(() => world.model.requests.length > 0)
      await world.sessions.idle(second)
      expect(world.model.requests.map(({ sessionId, prompts }) => [sessionId, prompts.at(-1)])).toEqual([
        [second, expect.stringContaining(`background job ${conversation.job} `)],
      ])
    })

    test('and can kill it, which the original is told in a note that leaves its history as it was', async () => {
      const conversation = await conversationWithJob()
      const history = messagesOf(conversation.id)
      const second = await redo(conversation.id, 1, call('job_kill', { job_id: conversation.job }))
      await until(() => !isAlive(conversation.pid))

      await world.switchTo(conversation.id, second)
      await world.sessions.say(conversation.id, 'back')

      const [note] = notesIn(conversation.id)
      expect(note).toContain(
        `have ended, and job_output leaves out what another version has already had of their output: "${conversation.job}"`,
      )
      expect(messagesOf(conversation.id)).toEqual([
        ...history,
        expect.objectContaining({ role: 'assistant' }),
        { role: 'user', content: note },
        { role: 'user', content: 'back' },
      ])
    })
  })

  test('may change a file that a kept turn read, but not one that changed since or that a replaced turn read', async () => {
    const { id, path } = await world.sessions.create()
    const names = ['kept', 'changed', 'replaced']
    for (const name of names) {
      await writeFile(join(path, name), 'old')
      await world.sessions.say(id, call('read', { file_path: name }))
    }
    await writeFile(join(path, 'changed'), 'old, and more')

    const versions = [id]
    for (const text of ['a', 'b', 'c', 'd', 'e']) versions.push(await redo(versions.at(-1), 2, text))
    // By now it has been unloaded, on DSH 0.1.
    const version = versions[2]
    await world.switchTo(version, versions.at(-1))
    for (const name of names)
      await world.sessions.say(version, call('edit', { file_path: name, old_string: 'old', new_string: 'new' }))

    const contents = await Promise.all(names.map(name => readFile(join(path, name), 'utf8')))
    expect(contents).toEqual(['new', 'old, and more', 'old'])
  })

  test('goes on with a goal of quick rounds, and the original never does', async () => {
    const conversation = await world.sessions.create()
    await world.sessions.command(conversation.id, '/goal keep going')
    await world.sessions.prompt(conversation.id, 'typo')
    await world.request('typo')

    let id = conversation.id
    for (const text of ['a', 'b', 'c', 'd']) {
      const [left, { goal, work }] = [id, await world.plan(id, 0)]
      ;({ id } = await world.editAndArrive(left, 0, text, { shown: work.map(each => each.id) }))
      const before = requestsOf(left).length
      await until(() => requestsOf(id).length > 2)
      expect([goal, requestsOf(id)[0].prompts.at(-1), requestsOf(left).length]).toEqual(['keep going', text, before])
      expect([(await shownIn(left)).goal.goal.phase, await rowsOf(conversation)]).toEqual(['paused', [id]])
    }
    await world.sessions.command(id, '/goal clear')
  })

  test('of `/plan <text>` has that command finished, and a Plan chip that follows plan mode', async () => {
    const { id } = await world.sessions.create()
    await world.sessions.command(id, '/plan design a parser')
    await world.sessions.idle(id)

    const version = await redo(id, 0, 'design a lexer')

    const commands = (await world.sessions.events(version)).filter(({ type }) => type.startsWith('command/'))
    expect(commands.map(({ data }) => data.name ?? data.kind)).toEqual(['plan', 'success'])
    expect((await shownIn(version)).plan).toEqual({ active: true, pending: false })
  })

  test('stops a `/compact` of the original, and says so first', async () => {
    const conversation = await world.sessions.create('[long] one', 'two [slow summary]', 'three')
    const compacting = world.sessions.command(conversation.id, '/compact')
    await expect.poll(async () => (await world.plan(conversation.id, 2)).work).toMatchObject([{ kind: 'compaction' }])

    const version = await redo(conversation.id, 2, 'changed')

    expect([(await compacting).result.kind, await rowsOf(conversation)]).toEqual(['error', [version]])
  })

  test("leaves another plugin's command running in the original, which keeps its row until that ends", async () => {
    const conversation = await world.sessions.create('one')
    const waiting = world.sessions.command(conversation.id, '/wait')
    await until(async () => (await world.sessions.events(conversation.id)).at(-1).type === 'command/run')
    await world.sessions.say(conversation.id, 'two')

    const version = await world.editAndArrive(conversation.id, 1, 'changed', { shown: [] })
    expect(version.stillVisible).toEqual([{ sessionId: conversation.id, obstacle: 'working' }])

    await world.sessions.command(version.id, '/go')
    expect((await waiting).result.kind).toBe('success')
    await expect.poll(() => rowsOf(conversation)).toEqual([version.id])
  })

  test('gets a generated title if the typo was all that the original had for one', async () => {
    const { id } = await world.sessions.create('tpyo [slow title]')
    expect((await shownIn(id)).title).toContain('tpyo')

    const version = await redo(id, 0, 'typo')

    await expect.poll(async () => (await shownIn(version)).title).toBe('Sample conversation')
  })

  test('has the ratings of the kept replies, unless DSH would upload them', async () => {
    const { id } = await world.sessions.create('one', 'two')
    const replies = (await world.sessions.events(id)).filter(({ type }) => type === 'assistant/message')
    const ratings = replies.map(({ data }) => ({ messageId: data.message.id, rating: 'positive', note: 'Good.' }))
    for (const rating of ratings) await feedback('put', { sessionId: id, ...rating, ifVersion: null })

    const { items } = await feedback('list', { sessionId: await redo(id, 1, 'changed') })

    expect(items).toMatchObject(line === '0.1' ? [ratings[0]] : [])
  })

  onlyOn('0.1')("gets the report of a kept turn's sub-agent, and can list it and write to it", async () => {
    const conversation = await world.sessions.create()
    const child = await startSubagent(conversation.id)
    await world.sessions.say(conversation.id, 'two')
    expect(await world.plan(conversation.id, 1)).toMatchObject({ work: [], leftBehind: [] })
    const version = await redo(conversation.id, 1, call('list_agents', {}))
    expect([lastResultIn(version), notesIn(version)]).toEqual([`${child.sessionId} [running] — Wait`, []])
    const before = requestsOf(conversation.id).length

    world.model.release()
    await until(() => JSON.stringify(messagesOf(version)).includes('Reply to: task'))
    await expect.poll(() => rowsOf(conversation)).toEqual([version])
    const third = await redo(version, 1, call('send_message', { subagent_id: child.sessionId, message: 'more' }))

    await until(() => JSON.stringify(messagesOf(third)).includes('Reply to: more'))
    expect(notesIn(third)).toEqual([expect.stringContaining(`if they are sent a new message: "${child.sessionId}"`)])
    expect([child.aborted, requestsOf(conversation.id).length]).toEqual([false, before])
    await expect.poll(() => rowsOf(conversation)).toEqual([third])
  })

  onlyOn('0.1')("can interrupt a kept turn's sub-agent, and no sub-agent of another conversation", async () => {
    const [own, other] = [await world.sessions.create(), await world.sessions.create()]
    const [child, stranger] = [await startSubagent(own.id), await startSubagent(other.id)]
    await world.sessions.command(own.id, '/permission danger-full-access')
    // Output that reads like a start makes no sub-agent the version's own.
    const command = `printf 'started subagent ${stranger.sessionId}'`
    for (const prompt of [call('bash', { command, description: 'Print' }), 'three'])
      await world.sessions.say(own.id, prompt)

    const version = await redo(own.id, 2, call('interrupt_agent', { agent_id: stranger.sessionId }))
    expect([lastResultIn(version), child.aborted]).toEqual([expect.stringContaining('not a live descendant'), false])
    await world.sessions.prompt(version, call('interrupt_agent', { agent_id: child.sessionId }))

    await until(() => child.aborted)
    await until(() => JSON.stringify(messagesOf(version)).includes('was stopped before it finished'))
    expect(stranger.aborted).toBe(false)
  })

  onlyOn('0.1')('that is left is not woken when the sub-agent that it inherited is stopped', async () => {
    const conversation = await world.sessions.create()
    const child = await startSubagent(conversation.id)
    await world.sessions.say(conversation.id, 'two')
    const second = await redo(conversation.id, 1, 'second')

    const third = await redo(second, 0, 'third')

    await expect.poll(() => rowsOf(conversation)).toEqual([third])
    expect([child.aborted, requestsOf(second).length]).toEqual([true, 1])
  })

  onlyOn('0.1')('that is left still turns to plan mode, if its chip says that it will', async () => {
    const versions = [await redo((await world.sessions.create('one')).id, 0, 'two')]
    await world.sessions.prompt(versions[0], 'busy [hold]')
    await world.request('busy [hold]')
    await world.sessions.command(versions[0], '/plan')
    for (const text of ['a', 'b', 'c', 'd']) versions.push(await redo(versions.at(-1), 0, text))

    await world.switchTo(versions[0], versions.at(-1))
    await world.sessions.say(versions[0], 'back')

    expect((await shownIn(versions[0])).plan).toEqual({ active: true, pending: false })
  })

  onlyOn('0.2')("cannot reach a kept turn's sub-agent, and the user and the model are told", async () => {
    const { id } = await world.sessions.create()
    const child = await startSubagent(id)
    await world.sessions.say(id, 'two')
    const named = [{ kind: 'subagent', name: 'Wait' }]
    expect(await world.plan(id, 1)).toMatchObject({ work: named, leftBehind: named })

    const version = await redo(id, 1, 'changed')

    expect(notesIn(version)).toEqual([expect.stringContaining(`will not report: "${child.sessionId}"`)])
    await until(() => child.aborted)
  })

  onlyOn('0.1')('starts a shell of its own where the preset keeps one open, and is told so', async () => {
    const { workspaceId } = await world.sessions.create()
    const { sessionId } = await world.dsh.api('session.create', { workspaceId, agentPreset: 'minimal' })
    await world.sessions.command(sessionId, '/permission danger-full-access')
    for (const prompt of [call('bash', { command: 'export NAME=first' }), 'two'])
      await world.sessions.say(sessionId, prompt)
    expect((await world.plan(sessionId, 1)).leftBehind).toMatchObject([{ kind: 'terminal' }])

    const version = await redo(sessionId, 1, call('bash', { command: 'echo "<$NAME>"' }))

    expect([lastResultIn(version), ...notesIn(version)]).toEqual([
      '<>',
      expect.stringContaining('The shells opened above'),
    ])
  })

  onlyOn('0.1')('has the todos and the skills of the kept turns, and not those of the replaced ones', async () => {
    const { id, path } = await world.sessions.create()
    for (const name of ['kept', 'replaced']) {
      const folder = join(path, '.agents', 'skills', name)
      await mkdir(folder, { recursive: true })
      await writeFile(join(folder, 'SKILL.md'), `---\nname: ${name}\ndescription: A skill\n---\nBody of ${name}.`)
    }
    for (const name of ['kept', 'replaced']) {
      await world.sessions.say(id, call('skill', { name }))
      await world.sessions.say(id, call('todo_write', { todos: [{ content: name, status: 'pending' }] }))
    }

    const version = await redo(id, 2, 'changed')

    const todos = (await world.sessions.events(version)).filter(({ type }) => type === 'todo/write')
    expect(JSON.stringify(messagesOf(version)).match(/Body of \w+/g)).toEqual(['Body of kept'])
    expect(todos.map(({ data }) => data.todos[0].content)).toEqual(['kept'])
  })
})
