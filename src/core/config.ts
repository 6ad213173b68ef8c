// Turns a row's raw config into a complete one, or into problems that a person can act on.
import { Ajv, type ErrorObject } from 'ajv'
import { closest } from 'fastest-levenshtein'
import schema from '../../schema/config.schema.json' with { type: 'json' }
import type { ConfigInput } from './config-type.ts'

/** The config with every default filled in. */
export type Config = { [Key in keyof ConfigInput]-?: Required<NonNullable<ConfigInput[Key]>> }

export interface ConfigProblem {
  /** Keys from the config's root down to the fault. */
  path: string[]
  message: string
}

export type ConfigResult = { ok: true; config: Config } | { ok: false; problems: ConfigProblem[] }

const validate = new Ajv({ allErrors: true, useDefaults: true, verbose: true }).compile<Config>(schema)

const VALUES_BY_TYPE: Record<string, string> = {
  boolean: 'true, false',
  integer: 'a whole number from 1',
  array: 'a list of texts',
  string: 'a text',
}

const sections = Object.entries(schema.properties).flatMap(([name, property]) =>
  'properties' in property ? [{ name, keys: Object.keys(property.properties) }] : [],
)

export function parseConfig(raw: unknown): ConfigResult {
  // Copied, since ajv writes the defaults into its input. YAML reads a section with no lines under it as null.
  const config: unknown = JSON.parse(JSON.stringify(raw ?? {}), (key, value: unknown) =>
    sections.some(section => section.name === key) ? (value ?? {}) : value,
  )
  return validate(config) ? { ok: true, config } : { ok: false, problems: (validate.errors ?? []).map(toProblem) }
}

function toProblem(error: ErrorObject): ConfigProblem {
  const path = error.instancePath.split('/').slice(1)
  const keys = Object.keys(error.parentSchema?.properties ?? {})
  if (error.keyword === 'additionalProperties') {
    const key = String(error.params.additionalProperty)
    return problem(
      [...path, key],
      `${adviceOn(key, keys, Reflect.get(Object(error.data), key))} Allowed: ${keys.join(', ')}`,
    )
  }
  const values: string = error.parentSchema?.enum?.join(', ') ?? VALUES_BY_TYPE[error.parentSchema?.type]
  const allowed = keys.length > 0 ? `a mapping with the keys ${keys.join(', ')}` : values
  return problem(path, `found ${JSON.stringify(error.data)}. Allowed: ${allowed}`)
}

/** The manual and Settings print nested keys with dots. Such a key, or one indented wrong, is shown in its section. */
function adviceOn(key: string, siblings: string[], value: unknown): string {
  const nested = sections.flatMap(section => section.keys.map(name => `${section.name}.${name}`))
  const meant = key.includes('.') ? closest(key, nested) : nested.find(path => path.endsWith(`.${key}`))
  if (!meant) return `unknown key; did you mean "${closest(key, siblings)}"?`
  const cause = meant === key ? 'a dot does not nest keys in YAML.' : `unknown key; did you mean "${meant}"?`
  return `${cause} Under config, write ${meant.replace('.', ': { ')}: ${JSON.stringify(value)} }.`
}

function problem(path: string[], text: string): ConfigProblem {
  return { path, message: `${path.join('.') || 'config'}: ${text}` }
}
