// Reads a patch file, and remembers where each value stands.
import { readFileSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseYaml } from './dialect.ts'
import { error, type Finding } from './finding.ts'
import { refuseLargeFile, refuseLargeValue } from './limits.ts'

export interface Located {
  value: unknown
  /** `file:line:column` of the value's key, or of the list item. */
  place: string
  /** Where the key is missing, the value is undefined and the place is the parent's. */
  get(key: string | number): Located
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function itemsOf(list: Located): Located[] {
  return Array.isArray(list.value) ? list.value.map((_, index) => list.get(index)) : []
}

/** Gives the file's patches, or the reason why DSH refuses the whole file. */
export function readPatchFile(file: string): Located[] | Finding {
  const text = readText(file)
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)]
  const parsed = parseYaml(text)

  function placeAt(offset: number): string {
    const line = lineStarts.findLastIndex(start => start <= offset)
    return `${file}:${line + 1}:${offset - (lineStarts[line] ?? 0) + 1}`
  }

  if ('message' in parsed) return error({ place: placeAt(parsed.offset) }, parsed.message)
  refuseLargeValue(file, parsed.value)

  const locate = (value: unknown, offset: number): Located => ({
    value,
    get place() {
      return placeAt(offset)
    },
    get: key =>
      value instanceof Object
        ? locate(Reflect.get(value, key), parsed.offsetOf(value, key) ?? offset)
        : locate(undefined, offset),
  })

  const root = locate(parsed.value, parsed.value ? parsed.offset : 0)
  if (!Array.isArray(root.value))
    return error(
      root,
      'DSH needs a list of patches, such as "- id: chat-edit" with its settings under "config". For an empty one, write []',
    )
  const patches = itemsOf(root)
  const stray = patches.find(patch => !isMapping(patch.value))
  return stray ? error(stray, 'each patch must be a mapping, such as "- id: chat-edit"') : patches
}

function readText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats)
    throw new Error(`${resolve(file)} does not exist. Through "dsh plugin", start a path from your folder with ./`)
  if (stats.isDirectory())
    throw new Error(`${file} is a folder. Name the patch file, such as ${join(file, 'cordis.patch.yml')}`)
  refuseLargeFile(file, stats.size)
  // A BOM takes up no column, and every kind of line end starts a line.
  return readFileSync(file, 'utf8')
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n')
}
