// Judges one row's config as the plugin will, apart from the values that only a running DSH can compute.
import { parseConfig } from '../../core/config.ts'
import type { Row } from './compose.ts'
import { isExpression } from './dialect.ts'
import { error, note, type Finding } from './finding.ts'
import { isMapping, type Located } from './patch-file.ts'

/** The row as DSH and the plugin will see it, with the defaults filled in. */
export interface ResolvedRow {
  id: unknown
  disabled?: unknown
  config: unknown
}

export function resolveRow(row: Row): { resolved?: ResolvedRow; findings: Finding[] } {
  const findings: Finding[] = []
  const unchecked = (at: Located, key: string): Finding => note(at, `${key}: not checked, since it is a !!js value`)

  /** Puts the default in the place of each expression, so that the rest can be validated. */
  function withoutExpressions(at: Located, fallback: unknown, path: string[]): unknown {
    if (isExpression(at.value)) {
      findings.push(unchecked(at, path.join('.') || 'config'))
      return fallback ?? null
    }
    if (!isMapping(at.value) || !isMapping(fallback)) return at.value
    const keys = Object.keys(at.value)
    return Object.fromEntries(keys.map(key => [key, withoutExpressions(at.get(key), fallback[key], [...path, key])]))
  }

  const disabled = disabledBy(row)
  if (disabled && isExpression(disabled.value)) findings.push(unchecked(disabled, 'disabled'))
  else if (disabled) findings.push(note(disabled, `the plugin is off: disabled is ${JSON.stringify(disabled.value)}`))

  const { config } = row
  const defaults = parseConfig({})
  const result = config ? parseConfig(withoutExpressions(config, defaults.ok && defaults.config, [])) : defaults
  if (result.ok) {
    const resolved = { id: row.id, disabled: disabled?.value, config: withExpressions(result.config, config?.value) }
    return { resolved, findings }
  }
  for (const { path, message } of result.problems) {
    const at = path.reduce((parent, key) => parent?.get(key), config)
    if (at) findings.push(error(at, path.at(-1) === '<<' ? `${path.join('.')}: DSH has no merge keys` : message))
  }
  return { findings }
}

/** A group's `disabled` holds for its rows. DSH takes any truthy value, "no" and "false" in quotes too. */
function disabledBy({ disabled, parent }: Row): Located | undefined {
  return disabled?.value ? disabled : parent && disabledBy(parent)
}

function withExpressions(complete: unknown, written: unknown): unknown {
  if (isExpression(written)) return written
  if (!isMapping(complete) || !isMapping(written)) return complete
  return Object.fromEntries(Object.entries(complete).map(([key, value]) => [key, withExpressions(value, written[key])]))
}
