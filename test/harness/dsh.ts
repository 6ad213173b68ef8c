// Runs the real `dsh web` in a scratch home, with telemetry off.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdir, mkdtemp, realpath, rename, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { stringify } from 'yaml'

export const projectRoot = join(import.meta.dirname, '..', '..')
const defaultBin = join(projectRoot, 'test/dsh/node_modules/@deepseek-ai/dsh/lib/bin.js')

export const VISION_MODEL = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
export const TEXT_MODEL = { provider: 'deepseek-official', model: 'deepseek-v4-pro' }

const stubModelsRow = {
  id: 'llm-deepseek',
  config: {
    models: [
      { id: VISION_MODEL.model, name: 'DeepSeek-V4-Flash', inputModalities: ['text', 'image'] },
      { id: TEXT_MODEL.model, name: 'DeepSeek-V4-Pro' },
    ],
  },
}

/**
 * Prepares a home; call start() to boot it.
 * `modelUrl` is the stub's. Without it DSH uses the real model, and the key in the environment.
 */
export async function createDsh({ modelUrl, bin = defaultBin, env: extraEnv = {} }) {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'dsh-chat-edit-')))
  const home = join(folder, 'home')
  const workspace = join(folder, 'workspace')
  const profile = join(home, 'profiles', 'web')
  await Promise.all([mkdir(home), mkdir(workspace)])
  await writeFile(join(home, 'settings.yaml'), stringify({ 'ui-onboarding': { welcomeNoticeVersion: '2026-08-13.1' } }))
  const env = {
    ...process.env,
    ...extraEnv,
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(folder, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    // Saves about a second on every boot after the first.
    NODE_COMPILE_CACHE: join(projectRoot, '.cache', 'compile'),
    ...(modelUrl && { DEEPSEEK_API_KEY: 'stub', DEEPSEEK_BASE_URL: modelUrl, DEEPSEEK_SEARCH_BASE_URL: modelUrl }),
  }
  let child

  const dsh = {
    folder,
    home,
    profile,
    workspace,
    url: '',
    /** Everything that DSH has printed. */
    output: '',

    /** Runs `dsh plugin --profile web …`. */
    plugin: (...args) =>
      promisify(execFile)(process.execPath, [bin, 'plugin', '--profile', 'web', ...args], { env, cwd: folder }),

    /** Replaces the profile's cordis.patch.yml. A running DSH reloads it. */
    async writePatch(rows) {
      await writeFile(join(folder, 'next.yml'), stringify(modelUrl ? [stubModelsRow, ...rows] : rows))
      await rename(join(folder, 'next.yml'), join(profile, 'cordis.patch.yml'))
    },

    /** A restart keeps the port, and so the browser's storage. */
    async start(...flags) {
      const port = dsh.url ? new URL(dsh.url).port : '0'
      const args = [bin, 'web', ...flags, '--no-open', '--host', '127.0.0.1', '--port', port]
      const started = (child = spawn(process.execPath, args, {
        env,
        cwd: workspace,
        stdio: ['ignore', 'pipe', 'pipe'],
      }))
      const from = dsh.output.length
      dsh.url = await new Promise((resolve, reject) => {
        const collect = text => {
          dsh.output += text
          const printed = /(http:\/\/127\.0\.0\.1:\d+\S*)\s/.exec(dsh.output.slice(from))
          if (printed) resolve(printed[1])
        }
        started.stdout.setEncoding('utf8').on('data', collect)
        started.stderr.setEncoding('utf8').on('data', collect)
        started.on('exit', () => reject(new Error(`DSH exited while starting:\n${dsh.output.slice(from)}`)))
      })
    },

    get pid() {
      return child.pid
    },

    async stop(signal = 'SIGTERM') {
      if (!child || child.exitCode !== null || child.signalCode !== null) return
      child.kill(signal)
      await once(child, 'exit')
    },

    async restart(signal) {
      await dsh.stop(signal)
      await dsh.start()
    },

    /** Posts DSH's RPC envelope, and gives the raw response. */
    post: (channel, method, payload, headers) =>
      fetch(new URL(`${channel}/${method}`, dsh.url), {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify({ type: 'client-request', rpcId: crypto.randomUUID(), method, payload }),
      }),

    async call(channel, method, payload = {}) {
      const response = await dsh.post(channel, method, payload)
      if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
      const { result } = await response.json()
      if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
      return result.value
    },

    /** Calls DSH's own API. */
    api: (method, payload) => dsh.call('/api', method, payload),

    async remove() {
      await dsh.stop()
      await rm(folder, { recursive: true, force: true, maxRetries: 3 })
    },
  }
  return dsh
}
