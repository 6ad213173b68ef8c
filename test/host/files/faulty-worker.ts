// The real worker, on a `node:fs` that misbehaves as the test's faults.json says. See `lab.fault`.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { workerData } from 'node:worker_threads'

const CALLS = 'open read rename unlink mkdir rmdir chmod fchmod symlink readdir lstat statfs'.split(' ')
const real = { ...fs }
const file = join(workerData.dshHome, 'faults.json')
let busy = false
let rules = { text: '', faults: [] }

function faultsNow() {
  const text = real.existsSync(file) ? real.readFileSync(file, 'utf8') : '[]'
  if (text !== rules.text) rules = { text, faults: JSON.parse(text) }
  return rules.faults
}

function strike(name, args) {
  const paths = args.filter(each => typeof each === 'string').map(path => path.replaceAll('\\', '/'))
  for (const fault of faultsNow()) {
    if (!fault.calls.includes(name) || (fault.path && !paths.some(path => path.endsWith(fault.path)))) continue
    fault.count = (fault.count ?? 0) + 1
    if (fault.count < (fault.nth ?? 1) || fault.count > (fault.until ?? fault.nth ?? Infinity)) continue
    real.appendFileSync(`${file}.log`, `${JSON.stringify({ name, args })}\n`)
    if (fault.write) real.writeFileSync(...fault.write)
    if (fault.do === 'kill') process.kill(process.pid, 'SIGKILL')
    // Ends the thread on the spot. It is far quicker than a new process, and no `finally` runs either.
    if (fault.do === 'exit') {
      real.writeFileSync(file, JSON.stringify(fault.next ?? []))
      process.exit(1)
    }
    if (fault.do === 'stall') {
      const { text } = rules
      while (faultsNow() && rules.text === text) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)
    }
    if (fault.code) throw Object.assign(new Error(`${fault.code}: simulated`), { code: fault.code })
    if (fault.gives) return fault.gives
  }
}

/** As on NTFS and APFS: a name finds the entry that differs from it only in case. */
function ignoringCase(path) {
  if (typeof path !== 'string' || !path.startsWith('/')) return path
  return path.split('/').reduce((folder, name) => {
    const names = real.statSync(`${folder}/`, { throwIfNoEntry: false })?.isDirectory()
      ? real.readdirSync(`${folder}/`)
      : []
    return `${folder}/${names.find(listed => listed.toLowerCase() === name.toLowerCase()) ?? name}`
  })
}

if (faultsNow().some(fault => fault.do === 'not-start')) throw new Error('The thread does not start.')
await import('../../../src/host/files/worker/requests.ts')
for (const name of CALLS) {
  fs[`${name}Sync`] = (...args) => {
    if (busy) return real[`${name}Sync`](...args)
    busy = true
    try {
      const ignoresCase = faultsNow().some(fault => fault.do === 'ignore-case')
      return strike(name, args) ?? real[`${name}Sync`](...(ignoresCase ? args.map(ignoringCase) : args))
    } finally {
      busy = false
    }
  }
}
syncBuiltinESMExports()
await import('../../../src/host/files/worker/index.ts')
