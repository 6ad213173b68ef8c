// Which new paths a scan leaves uncopied: those that git would ignore, and the usual folders of installed packages.
import { dirname } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { isUnder, isWithin, relativeTo } from '../../../core/files/paths.ts'
import { isSettled, readContent, sameStamp, sight, type Stamp } from './disk.ts'

const INSTALLED = /(^|\/)(node_modules|\.venv|__pycache__)\//
/** The first that has a rule for a path decides. */
const RULE_FILES = ['.gitignore', '.git/info/exclude']

type Rules = Ignore | 'unreadable'

export class IgnoreRules {
  readonly #root: string
  readonly #top: string
  /** By file. Compiling is slow, so they are kept between scans. */
  readonly #compiled = new Map<string, { stamp: Stamp; rules: Ignore }>()
  /** By folder, for one scan. */
  readonly #current = new Map<string, Rules[]>()

  /** `repository` is the top folder of the git repository that holds `root`. */
  constructor(root: string, repository: string = root) {
    this.#root = root
    this.#top = repository
    // A project inside a folder that the repository ignores is not part of that repository.
    if (repository !== root && this.verdictOn(root, true)) this.#top = root
  }

  startScan(): void {
    this.#current.clear()
  }

  /** Undefined for a path that is to be copied. If a rule file cannot be read, nothing under it is. */
  verdictOn(path: string, isFolder: boolean): 'ignored' | 'unreadable' | undefined {
    const suffix = isFolder ? '/' : ''
    if (isUnder(path, this.#root) && INSTALLED.test(relativeTo(this.#root, path) + suffix)) return 'ignored'
    for (let folder = dirname(path); isWithin(folder, this.#top); folder = dirname(folder)) {
      for (const rules of this.#rulesIn(folder)) {
        if (rules === 'unreadable') return rules
        const { ignored, unignored } = rules.test(relativeTo(folder, path) + suffix)
        if (ignored || unignored) return ignored ? 'ignored' : undefined
      }
      if (folder === this.#top) break
    }
    return undefined
  }

  #rulesIn(folder: string): Rules[] {
    const rules = this.#current.get(folder) ?? RULE_FILES.flatMap(name => this.#read(`${folder}/${name}`) ?? [])
    this.#current.set(folder, rules)
    return rules
  }

  #read(file: string): Rules | undefined {
    const stats = sight(file)
    if (stats === 'unreadable') return stats
    if (stats === 'absent' || !stats.isFile()) return undefined
    const known = this.#compiled.get(file)
    if (known && sameStamp(known.stamp, stats)) return known.rules
    const settled = isSettled(stats, Date.now())
    const content = readContent(file, stats)
    if (!content) return 'unreadable'
    const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(content.bytes.toString())
    if (settled) this.#compiled.set(file, { stamp: stats, rules })
    return rules
  }
}
