// Questions to the user's git repository. Nothing here writes, and everything works without git installed.
import { execFile } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import type { GitFacts } from '../../../core/files/types.ts'

const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply']
const COMMITS_NAMED = 10

export interface Head {
  /** Missing when HEAD is detached. */
  branch?: string
  /** Missing before the first commit. */
  commit?: string
}

function textOf(...path: string[]): string | undefined {
  const file = join(...path)
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8').trim() : undefined
  } catch {
    return undefined
  }
}

export function repositoryOf(folder: string): { top: string; gitFolder: string } | undefined {
  for (let top = folder; ; top = dirname(top)) {
    if (existsSync(join(top, '.git'))) {
      // In a worktree or a submodule, `.git` is a file that names the real folder.
      return { top, gitFolder: resolve(top, textOf(top, '.git')?.replace(/^gitdir: /, '') ?? '.git') }
    }
    if (dirname(top) === top) return undefined
  }
}

/** Read from the files, since starting git would cost every turn more than all the rest of the recording. */
export function headOf(folder: string): Head | undefined {
  const gitFolder = repositoryOf(folder)?.gitFolder
  const head = gitFolder && textOf(gitFolder, 'HEAD')
  if (!gitFolder || !head) return undefined
  const asCommit = (text: string = ''): string | undefined => /^[0-9a-f]{40,64}/.exec(text)?.[0]
  if (!head.startsWith('ref: ')) return { commit: asCommit(head) }
  const ref = head.slice('ref: '.length)
  const shared = resolve(gitFolder, textOf(gitFolder, 'commondir') ?? '.')
  const packed = (): string | undefined =>
    textOf(shared, 'packed-refs')
      ?.split('\n')
      .find(line => line.endsWith(` ${ref}`))
  return { branch: ref.replace('refs/heads/', ''), commit: asCommit(textOf(shared, ref) ?? packed()) }
}

export function isMerging(folder: string): boolean {
  const repository = repositoryOf(folder)
  return repository !== undefined && UNFINISHED.some(name => existsSync(join(repository.gitFolder, name)))
}

/** Empty if git is missing or fails. The caller's `GIT_*` variables and the repository's monitor command are left out. */
async function ask(folder: string, ...args: string[]): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name))
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1' }
  // Started elsewhere, as Windows would run a `git.exe` that it found in the current folder.
  const options = { cwd: dirname(process.execPath), env, timeout: 3000, maxBuffer: 2 ** 26, windowsHide: true }
  return promisify(execFile)('git', ['-C', folder, '-c', 'core.fsmonitor=', ...args], options).then(
    ({ stdout }) => stdout,
    () => '',
  )
}

/** Relative to `folder`. */
export async function trackedPaths(folder: string): Promise<string[]> {
  return repositoryOf(folder) ? (await ask(folder, 'ls-files', '-z')).split('\0').filter(Boolean) : []
}

/** Undefined if HEAD is where it was. */
export async function gitSince(folder: string, was: Head): Promise<GitFacts | undefined> {
  const now = headOf(folder)
  if (!now || (now.branch === was.branch && now.commit === was.commit)) return undefined
  const label = ({ branch, commit }: Head): string => branch ?? commit?.slice(0, 7) ?? ''
  const moved = now.commit !== was.commit
  const range = now.commit && moved && (was.commit ? `${was.commit}..${now.commit}` : now.commit)
  const lines = range ? (await ask(folder, 'rev-list', '--oneline', range, '--')).split('\n').filter(Boolean) : []
  return {
    branch: label(was) === label(now) ? undefined : { was: label(was), now: label(now) },
    moved,
    commits: lines.slice(0, COMMITS_NAMED).map(line => {
      const [id = '', ...words] = line.split(' ')
      return { id, subject: words.join(' ') }
    }),
    commitCount: lines.length,
  }
}
