// Reads a patch file, and remembers where each value stands.
import { isAlias, isMap, isNode, isScalar, isSeq } from 'yaml'
import { offsetOf, parseYaml } from './dialect.ts'
import { error, type Finding } from './finding.ts'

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
export function parsePatchFile(file: string, content: string): Located[] | Finding {
  const { document, fault, positionOf } = parseYaml(content)
  const placeAt = (offset = 0): string => `${file}:${positionOf(offset)}`

  function locate(value: unknown, node: unknown, place: string): Located {
    return {
      value,
      place,
      get(key) {
        const [label, child] = childOf(isAlias(node) ? node.resolve(document) : node, key)
        const inner: unknown = value instanceof Object ? Reflect.get(value, key) : undefined
        return locate(inner, child, isNode(label) ? placeAt(offsetOf(label)) : place)
      },
    }
  }

  if (fault) return error({ place: placeAt(fault.offset) }, fault.message)
  const root = locate(document.toJS({ maxAliasCount: -1 }), document.contents, placeAt(document.contents?.range?.[0]))
  if (!Array.isArray(root.value))
    return error(root, 'DSH needs a list of patches, such as "- id: chat-edit". For an empty one, write []')
  const patches = itemsOf(root)
  const stray = patches.find(patch => !isMapping(patch.value))
  return stray ? error(stray, 'each patch must be a mapping, such as "- id: chat-edit"') : patches
}

/** The node that marks a child's place, and the child. */
function childOf(parent: unknown, key: string | number): unknown[] {
  if (isSeq(parent)) return [parent.get(key, true), parent.get(key, true)]
  const pair = isMap(parent) && parent.items.find(item => isScalar(item.key) && String(item.key.value) === key)
  return pair ? [pair.key, pair.value] : []
}
