// The real recorder and its worker on a real folder, with fake tool hooks in the place of DSH.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { parseConfig } from '../../../src/core/config.ts'
import { Files } from '../../../src/host/files/index.ts'

export const POSIX = process.platform !== 'win32'

/** Every path under a folder with its mode and bytes, or its link's target. */
export function snapshot(folder) {
  const describe = path => {
    const stats = fs.lstatSync(path)
    if (stats.isSymbolicLink()) return `link ${fs.readlinkSync(path)}`
    return `${(stats.mode & 0o7777).toString(8)} ${stats.isFile() ? fs.readFileSync(path, 'latin1') : 'folder'}`
  }
  const walk = path => [
    path,
    ...(fs.lstatSync(path).isDirectory() ? fs.readdirSync(path) : []).flatMap(name => walk(join(path, name))),
  ]
  return Object.fromEntries(
    walk(folder)
      .slice(1)
      .map(path => [relative(folder, path).replaceAll('\\', '/'), describe(path)]),
  )
}

/** A plan as `{ path: 'difference verdict-or-blocker' }`, with a star on what starts ticked. */
export const outline = plan =>
  Object.fromEntries(
    plan.files.map(file => [
      file.path,
      `${file.difference} ${file.blocker ?? file.verdict}${file.selected ? ' *' : ''}`,
    ]),
  )

/** Sessions named `a`, `a.2` and `a.3` are versions of one conversation. */
export function openLab(
  scratch,
  { config, limits, faulty, dshHome = join(scratch, 'dsh'), root = join(scratch, 'project') } = {},
) {
  const dataFolder = join(dshHome, 'data', 'chat-edit')
  const faultFile = join(dshHome, 'faults.json')
  for (const folder of [root, dshHome]) fs.mkdirSync(folder, { recursive: true })
  const conversationOf = sessionId => sessionId.split('.')[0]
  let listener

  const lab = {
    scratch,
    root,
    dataFolder,
    database: join(dataFolder, 'files', 'files.sqlite'),
    problems: [],
    /** What the fake hooks give as running turns. */
    turns: [],
    isListening: () => listener !== undefined,

    start(changes) {
      lab.files = new Files({
        config: parseConfig({ files: { ...config, ...changes } }).config.files,
        hooks: { listen: given => ((listener = given), () => (listener = undefined)), runningTurns: () => lab.turns },
        dataFolder,
        dshHome,
        worker: new URL(faulty ? './faulty-worker.ts' : '../../../src/host/files/worker/index.ts', import.meta.url),
        sessionsOf: id =>
          ['', ...Array.from({ length: 40 }, (_, n) => `.${n + 2}`)].map(suffix => conversationOf(id) + suffix),
        conversationOf,
        report: problem => lab.problems.push(problem),
        limits: { freeBytes: 0, deadlineMs: 30_000, ...limits },
      })
    },
    async restart(changes) {
      await lab.files.close()
      lab.start(changes)
    },

    at: path => join(root, path),
    read: (path, encoding = 'utf8') =>
      fs.existsSync(lab.at(path)) ? fs.readFileSync(lab.at(path), encoding) : undefined,
    /** Writes each path, or removes it if its content is null. */
    put(contents) {
      for (const [path, content] of Object.entries(contents)) {
        if (content === null) fs.rmSync(lab.at(path), { recursive: true })
        else {
          fs.mkdirSync(dirname(lab.at(path)), { recursive: true })
          fs.writeFileSync(lab.at(path), content)
        }
      }
    },
    move: (from, to) => fs.renameSync(lab.at(from), lab.at(to)),
    snapshot: () => snapshot(root),
    git: (...args) =>
      execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.invalid', ...args], {
        cwd: root,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    commit(subject) {
      if (!fs.existsSync(lab.at('.git'))) lab.git('init', '-b', 'main')
      lab.git('add', '-A')
      lab.git('commit', '-m', subject)
    },
    sql(statement, ...values) {
      const db = new DatabaseSync(lab.database, { timeout: 5000 })
      try {
        return db.prepare(statement).all(...values)
      } finally {
        db.close()
      }
    },

    /** Each is `{ calls, path?, nth?, until? }` with an error `code`, a result that it `gives`, a `write`, or a `do`.
     * After an `exit`, the faults are those in its `next`. */
    fault(...faults) {
      fs.writeFileSync(`${faultFile}.new`, JSON.stringify(faults.map(fault => ({ ...fault, id: randomUUID() }))))
      fs.renameSync(`${faultFile}.new`, faultFile)
    },
    /** The calls that a fault has matched. */
    struck: () =>
      fs.existsSync(`${faultFile}.log`)
        ? fs.readFileSync(`${faultFile}.log`, 'utf8').trim().split('\n').map(JSON.parse)
        : [],

    chat(sessionId = 'a', { folder = root, local = true } = {}) {
      const isLocal = Promise.resolve(local)
      const activity = (id = randomUUID()) => ({ sessionId, id, folder, isLocal })
      const chat = {
        id: sessionId,
        /** Gives the point before the message. */
        say() {
          const message = activity()
          listener?.onMessage(message)
          return { kind: 'before', messageIds: [message.id] }
        },
        open: (effect, id, signal = new AbortController().signal) =>
          listener?.onCall({ ...activity(id), effect, signal }),
        /** Resolves when all that the conversation did is in the journal, or the store has failed. */
        settle: () => isLocal.then(() => lab.files.filesByTurn(sessionId)).catch(() => {}),
        /** One file tool call for each path. */
        async write(contents, id) {
          for (const [path, content] of Object.entries(contents)) {
            const watcher = await chat.open('tool', id)
            await watcher?.beforeWrite(lab.at(path))
            lab.put({ [path]: content })
            watcher?.end(false)
          }
          await chat.settle()
        },
        /** A shell command, given as what it writes or as a function. */
        async run(work, stillRuns) {
          const watcher = await chat.open('command')
          await (typeof work === 'function' ? work() : lab.put(work))
          watcher?.end(false, stillRuns)
          await chat.settle()
        },
        plan: point => lab.files.plan(sessionId, point),
        outline: async point => outline(await chat.plan(point)),
        /** Restores what the plan selects, and also the paths in `tick`. */
        async restore(point, ...tick) {
          const picks = (await chat.plan(point)).files.filter(file => file.selected || tick.includes(file.path))
          const restoreId = randomUUID()
          const outcome = await lab.files.restore({ restoreId, sessionId, point, picks })
          return { ...outcome, restoreId, undo: { kind: 'undo', restoreId } }
        },
      }
      return chat
    },
  }
  lab.start()
  return lab
}
