// The real host half on the fake DSH, with its real store in a scratch folder. It has the shape of the real world in
// harness/world.ts, so that a test reads the same on either.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach } from 'vitest'
import { parseConfig } from '../../src/core/config.ts'
import { createService } from '../../src/host/api/service.ts'
import { start } from '../../src/host/start.ts'
import { sessionsOf, until } from '../harness/sessions.ts'
import { questionsAbout, shortcutsFor } from '../harness/shortcuts.ts'
import { FakeDsh } from './dsh.ts'
import { createFakeHost } from './host.ts'

const FILES_WORKER = new URL('../../src/host/files/worker/index.ts', import.meta.url)

/** Each test gets a new DSH. `prepare` gets it before the plugin first starts. */
export function useFakeWorld({ prepare } = {}) {
  let folder, config, running

  const world = {
    line: 'fake',
    call: (method, payload = {}) => world.host.call(method, payload),
    service: createService(() => running && Promise.resolve(running)),

    async start() {
      world.host = createFakeHost(world.dsh)
      running = await start(world.host, parseConfig(config), FILES_WORKER)
    },

    /** Unloads the plugin, as DSH does for a config reload. */
    async stop() {
      const stopping = running
      running = undefined
      world.host.disconnect()
      await stopping?.close()
    },

    async configure(next) {
      await world.stop()
      config = next
      await world.start()
    },
  }
  Object.assign(world, shortcutsFor(world))

  const faults = {
    ...questionsAbout(world),
    /** `action` is 'fail' or 'hold'. */
    arm: (point, action) => world.dsh.faults.arm(point, action),
    reached: point => until(() => world.dsh.faults.reached(point)),
    release: point => world.dsh.faults.release(point),
    queue: sessionId => world.dsh.session(sessionId).waiting.map(({ content }) => content[0].text),

    /** With 'SIGKILL', the plugin gets no further in whatever it was doing. */
    async restart(signal) {
      if (signal === 'SIGKILL') kill()
      else await world.stop()
      world.dsh.sessions.forEach(session => session.unload())
      world.dsh.faults.reset()
      await world.start()
    },
  }

  function kill() {
    world.host.kill()
    void running?.engine.close()
    void running?.plugin.files.close()
    running?.plugin.store.close()
    running = undefined
  }

  beforeEach(async () => {
    folder = mkdtempSync(join(tmpdir(), 'dsh-chat-edit-'))
    config = undefined
    const dsh = new FakeDsh(folder)
    mkdirSync(dsh.workspace)
    mkdirSync(dsh.home)
    Object.assign(world, {
      dsh,
      sessions: sessionsOf(dsh),
      model: { requests: dsh.requests, release: () => dsh.release() },
    })
    await prepare?.(dsh)
    await world.start()
  })

  afterEach(() => {
    kill()
    rmSync(folder, { recursive: true })
  })

  return { world, faults }
}
