// DSH's dialect of YAML. DSH parses with js-yaml, which keeps no positions, so `yaml` is brought to the same verdicts.
import { isCollection, isScalar, LineCounter, parseDocument, visit } from 'yaml'
import type { Document, Node, ScalarTag, YAMLError } from 'yaml'

export interface Parsed {
  document: Document
  /** Why DSH refuses the file. Only the first reason is given, since later ones tend to follow from it. */
  fault?: Fault
  /** `line:column`. */
  positionOf(offset: number): string
}

interface Fault {
  offset: number
  message: string
}

/** A `!!js` value, in the form that DSH gives it. It is never evaluated here. */
export function isExpression(value: unknown): value is { __jsExpr: unknown } {
  return value instanceof Object && '__jsExpr' in value
}

export const expressionTag: ScalarTag = {
  tag: 'tag:yaml.org,2002:js',
  resolve: source => ({ __jsExpr: source }),
  identify: isExpression,
  stringify: ({ value }) => JSON.stringify(isExpression(value) && value.__jsExpr),
}

/** DSH knows no merge keys, dates or sets, whichever YAML version the file declares. */
const DIALECT = { schema: 'core', merge: false, resolveKnownTags: false, customTags: [expressionTag] }
const PADDING = ' '.repeat(200)

/** What a line that looks right can hold, and the parser's message would not name. */
const HIDDEN_CAUSES: [RegExp, string][] = [
  [/^ *\t/, 'this line is indented with a tab. Use spaces'],
  [/(^|[:-]) *[\u00a0\u3000]/, 'this line holds a no-break or full-width space. Use a plain one'],
  [/^[ -]*\w+：/, 'this line holds a full-width colon. Use ":" and a space'],
  [/^```/, 'this line is a Markdown fence. Remove it'],
]

export function parseYaml(content: string): Parsed {
  // Neither takes up a column, and `yaml` does not end a line at a lone CR as DSH does.
  const text = content.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { ...DIALECT, lineCounter, prettyErrors: false, logLevel: 'error' })
  const error = firstError(document)
  const opening = error && unclosedValue(error, document)
  const padded = opening !== undefined && padValue(text, opening)
  if (padded) return parseYaml(padded)
  return {
    document,
    fault: encodingFault(text) ?? (error ? explain(text, error, opening) : valueFault(text, document)),
    positionOf(offset) {
      const { line, col } = lineCounter.linePos(offset)
      const isPadded = text.slice(offset - col + 1, offset).startsWith(PADDING)
      return `${line}:${isPadded ? col - PADDING.length : col}`
    },
  }
}

function firstError({ errors, warnings }: Document): YAMLError | undefined {
  const unknownTags = warnings.filter(({ code }) => /TAG_RESOLVE_FAILED|BAD_COLLECTION_TYPE/.test(code))
  return [...errors, ...unknownTags].find(({ message }) => !message.startsWith('Comments must be separated'))
}

/** Where the bracket or quote opens that the error finds unclosed. */
function unclosedValue({ message, pos }: YAMLError, document: Document): number | undefined {
  if (!/Missing closing|must be sufficiently indented/.test(message)) return undefined
  let opening: number | undefined
  visit(document, {
    Value(_, node) {
      if (!isDelimited(node) || offsetOf(node) >= pos[0]) return undefined
      opening = offsetOf(node)
      return visit.SKIP
    },
  })
  return opening
}

/** DSH lets a value in brackets or quotes go on at any indentation, as pasted JSON does. `yaml` needs it indented. */
function padValue(text: string, start: number): string | undefined {
  // Parsed alone, the value is under no rule of indentation.
  const { contents, errors } = parseDocument(text.slice(start), { ...DIALECT, prettyErrors: false })
  const value = text.slice(start, start + (contents?.range[1] ?? 0))
  const isWhole = errors.every(({ pos }) => pos[0] > value.length)
  if (!isWhole || !value.includes('\n') || value.includes(`\n${PADDING}`)) return undefined
  return text.slice(0, start) + value.replaceAll('\n', `\n${PADDING}`) + text.slice(start + value.length)
}

function isDelimited(node: Node): boolean {
  return isCollection(node) ? node.flow === true : isScalar(node) && node.type?.startsWith('QUOTE') === true
}

export function offsetOf(node: Node): number {
  return node.range?.[0] ?? 0
}

function encodingFault(text: string): Fault | undefined {
  if (!text.includes('\0')) return undefined
  return { offset: 0, message: 'DSH reads UTF-8 only. This file holds zero bytes, as UTF-16 does' }
}

function explain(text: string, { code, message, pos }: YAMLError, offset = pos[0]): Fault {
  if (code === 'MULTIPLE_DOCS') return { offset, message: 'DSH reads one YAML document. Remove this "---"' }
  if (/^\[\]\s*$/m.test(text.slice(0, offset))) return { offset, message: 'the "[]" above ends the list. Remove it' }
  const [line = ''] = text.slice(text.lastIndexOf('\n', offset - 1) + 1).split('\n', 1)
  return { offset, message: HIDDEN_CAUSES.find(([pattern]) => pattern.test(line))?.[1] ?? message }
}

/** `yaml` lets these pass, or finds them only while it builds the values, with no position. */
function valueFault(text: string, document: Document): Fault | undefined {
  const anchors = new Set<string>()
  let fault: Fault | undefined
  const refuse = (node: Node, message: string): void => void (fault ??= { offset: offsetOf(node), message })
  visit(document, {
    Value(_, node) {
      if (node.anchor) anchors.add(node.anchor)
      if (!isScalar(node)) return
      const written = text.slice(offsetOf(node), node.range?.[1])
      if (node.tag === expressionTag.tag && !written) refuse(node, '!!js needs an expression')
      if (/[^\P{Cc}\t\n\x7f-\x9f]/u.test(written)) refuse(node, 'this text holds a control character')
    },
    Alias(_, node) {
      if (!anchors.has(node.source)) refuse(node, `no anchor &${node.source} comes before *${node.source}`)
    },
  })
  return fault
}
