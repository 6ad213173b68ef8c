// DSH's dialect of YAML, read with the parser and the schema that DSH uses, and with the offset of each key and item.
import { dump, JSON_SCHEMA, load, Type, YAMLException } from 'js-yaml'
import { explain, type Fault } from './syntax-fault.ts'

export interface Parsed {
  value: unknown
  offset: number
  /** Where a key of a mapping, or an item of a list, is written. For an alias, that is under its anchor. */
  offsetOf(collection: object, key: string | number): number | undefined
}

interface Node {
  offset: number
  value?: unknown
  children: Node[]
}

/** A `!!js` value, in the form that DSH gives it. It is never evaluated here. */
export function isExpression(value: unknown): value is { __jsExpr: unknown } {
  return value instanceof Object && '__jsExpr' in value
}

const schema = JSON_SCHEMA.extend(
  new Type('tag:yaml.org,2002:js', {
    kind: 'scalar',
    resolve: source => source !== null,
    construct: source => ({ __jsExpr: source }),
    predicate: isExpression,
    represent: expression => isExpression(expression) && expression.__jsExpr,
  }),
)

export function printYaml(value: unknown): string {
  return dump(value, { schema, noRefs: true, lineWidth: -1, quotingType: '"' })
}

export function parseYaml(text: string): Parsed | Fault {
  const file: Node = { offset: 0, children: [] }
  const open: Node[] = []
  const offsets = new Map<unknown, Map<string, number>>()
  let latest = file
  try {
    const value = load(text, {
      schema,
      listener(event, { position, kind, result }) {
        if (event === 'open') return void open.push({ offset: afterBlanks(text, position), children: [] })
        latest = Object.assign(open.pop() ?? file, { value: result })
        const parent = open.at(-1) ?? file
        parent.children.push(latest)
        // A value that the parser first tries as a key closes twice. The inner node has its entries.
        if ((kind === 'mapping' || kind === 'sequence') && !offsets.has(result)) offsets.set(result, entriesOf(latest))
      },
    })
    return { value, offset: file.children[0]?.offset ?? 0, offsetOf: (of, key) => offsets.get(of)?.get(String(key)) }
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error
    const starts = (nodes: Node[]): number[] => nodes.map(node => node.offset)
    return explain(text, error, { latest: latest.offset, open: starts(open), documents: starts(file.children) })
  }
}

const BLANKS = /(?:[ \t\n]+|#.*)*/y

/** The parser opens a node before the white space and comments that lead up to it. */
function afterBlanks(text: string, position: number): number {
  BLANKS.lastIndex = position
  return position + (BLANKS.exec(text)?.[0].length ?? 0)
}

function entriesOf({ value, children }: Node): Map<string, number> {
  if (Array.isArray(value)) return new Map(children.map((item, index) => [String(index), item.offset]))
  const entries = new Map<string, number>()
  const rest = children.toReversed()
  for (let key = rest.pop(); key; key = rest.pop()) {
    entries.set(String(key.value), key.offset)
    // A key need not have a node for its value, as in `{ a, b }`.
    if (Object.is(rest.at(-1)?.value, Reflect.get(Object(value), String(key.value)))) rest.pop()
  }
  return entries
}
