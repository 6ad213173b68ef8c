// Starts the host half on a DSH.
import type { ConfigResult } from '../core/config.ts'
import { reasonOf } from '../core/failure.ts'
import { createApi, type Api } from './api/api.ts'
import { isMethod, METHODS } from './api/requests.ts'
import type { Host } from './dsh/port.ts'
import { Engine } from './engine/engine.ts'
import { openFiles } from './files/open.ts'
import { prepareTurns } from './inherit/turn.ts'
import { refuse, toResult } from './refusal.ts'
import { report } from './report.ts'
import { importFormat1 } from './store/format-1.ts'
import { Store } from './store/store.ts'

export interface Running extends Api {
  close(): Promise<void>
}

/** `filesWorker` is the module of the thread that records files. */
export async function start(host: Host, config: ConfigResult, filesWorker: URL): Promise<Running> {
  const store = new Store(host.dataFolder)
  await importFormat1(host, store).catch(error =>
    store.problems.push(`the versions of an earlier release could not be imported (${reasonOf(error)})`),
  )
  store.problems.forEach(problem => report(`Editing is off: ${problem}`))

  const files = openFiles({ host, store, config }, filesWorker)
  const plugin = { host, store, files, config }
  prepareTurns(plugin)
  const api = createApi(plugin, new Engine(plugin))
  host.serve(METHODS, (method, request) =>
    toResult(() => (isMethod(method) ? api.call(method, request) : refuse('bad-request', 'no such method'))),
  )
  // The config may have changed.
  host.tellTabs({})

  return {
    ...api,
    async close() {
      await api.engine.close()
      await files.close()
      store.close()
    },
  }
}
