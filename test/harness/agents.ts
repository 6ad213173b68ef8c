// Sets a real agent to work that outlasts its turn.
import { existsSync } from 'node:fs'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { call, inBackground } from './prompts.ts'
import { until } from './sessions.ts'

export function isAlive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

export const agentsAtWork = world => ({
  /** Starts a background job in turn 1, which runs until `finish` is called, and then has a turn 2. */
  async conversationWithJob() {
    const conversation = await world.sessions.create()
    // Not every machine has a sandbox that DSH can use.
    await world.sessions.command(conversation.id, '/permission danger-full-access')
    const command = 'echo $$ > pid.new; mv pid.new pid; until test -e done -o ! -e pid; do sleep 0.05; done'
    await world.sessions.say(conversation.id, inBackground(command))
    await world.sessions.say(conversation.id, 'two')
    const file = name => join(conversation.path, name)
    await until(() => existsSync(file('pid')))
    const [, job] = /background job ([\w-]+)/.exec(JSON.stringify((await world.request('two')).body.messages.slice(1)))
    return { ...conversation, job, pid: Number(await readFile(file('pid'))), finish: () => writeFile(file('done'), '') }
  },

  /** Has a session start a background sub-agent, and gives the model request on which that one waits. */
  async startSubagent(sessionId) {
    const task = `task ${crypto.randomUUID()} [hold]`
    // The tag is escaped, so that it holds the sub-agent and not its parent.
    const prompt = call('subagent', { description: 'Wait', prompt: task }).replace('[hold]', '\\u005bhold]')
    await world.sessions.say(sessionId, prompt)
    return world.request(task)
  },
})
