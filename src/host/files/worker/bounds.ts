// What may be read and copied in a workspace, whatever its ignore rules say.
import type { Stats } from 'node:fs'
import { dirname } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { isUnder, isWithin, relativeTo } from '../../../core/files/paths.ts'
import type { Uncopied } from '../../../core/files/state.ts'
import { realFolder, slashed } from './disk.ts'
import type { Settings } from './settings.ts'

const VERSION_CONTROL = /(^|\/)\.(git|hg|jj|svn)(\/|$)/i

export class Bounds {
  readonly #neverCopy: Ignore | undefined
  readonly #ours: string[]
  readonly #userHome: string
  readonly #fileBytes: number

  constructor({ neverCopy, dataFolder, dshHome, userHome, limits }: Settings) {
    this.#neverCopy = neverCopy.length > 0 ? ignore({ allowRelativePaths: true }).add(neverCopy) : undefined
    this.#ours = [dataFolder, dshHome].map(resolved)
    this.#userHome = resolved(userHome)
    this.#fileBytes = limits.fileBytes
  }

  /** A home folder or a drive holds far more than a project. */
  isTooBroad(root: string): boolean {
    return isWithin(this.#userHome, root) || dirname(root) === root || this.#ours.includes(root)
  }

  isOutside(root: string, path: string): boolean {
    return (
      !isUnder(path, root) ||
      VERSION_CONTROL.test(relativeTo(root, path)) ||
      this.#ours.some(folder => isWithin(path, folder) && !isUnder(root, folder))
    )
  }

  whyNoCopy(root: string, path: string, stats: Stats): Uncopied | undefined {
    if (this.#isNeverCopied(root, path)) return 'never-copy'
    return stats.size > this.#fileBytes ? 'large' : undefined
  }

  /** A session may work inside a folder that a pattern names, so they count from the folders above it too. */
  #isNeverCopied(root: string, path: string): boolean {
    if (!this.#neverCopy) return false
    for (let folder = root; ; folder = dirname(folder)) {
      const { ignored, unignored } = this.#neverCopy.test(relativeTo(folder, path))
      if (ignored || unignored || dirname(folder) === folder) return ignored
    }
  }
}

/** An account may have a home folder that does not exist. */
function resolved(folder: string): string {
  try {
    return realFolder(folder)
  } catch {
    return slashed(folder)
  }
}
