// The worker thread's entry. All reading, copying and writing of files happens here, off DSH's event loop.
import { parentPort, workerData } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { reasonOf } from '../../../core/failure.ts'
import { requestsTo, type Notices, type Requests } from './requests.ts'
import { databaseIn, type Settings } from './settings.ts'
import { openStore, type FileStore } from './store.ts'

function open(settings: Settings): FileStore {
  try {
    return openStore(settings)
  } catch (error) {
    throw new Error(`${databaseIn(settings.dataFolder)} cannot be used, and is left as it is: ${reasonOf(error)}`)
  }
}

const requests = requestsTo(open(workerData), { progress: (...args) => void host.progress(...args) })

const host = createBirpc<Notices, Requests>(requests, {
  post: message => parentPort?.postMessage(message),
  on: listener => parentPort?.on('message', listener),
  eventNames: ['progress'],
})
