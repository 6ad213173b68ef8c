// The plugin's words, in DSH's language. Whatever is drawn with them follows a change of language.
import { createSignal } from 'solid-js'
import { fill, type Failure } from '../../core/failure.ts'
import { en } from './en.ts'
import { zh } from './zh.ts'

export type TextKey = keyof typeof en

const dateFormatOf = (language: string): Intl.DateTimeFormat =>
  new Intl.DateTimeFormat(language, { dateStyle: 'medium', timeStyle: 'short' })

const [language, setLanguage] = createSignal('en')
const dateFormats: Record<string, Intl.DateTimeFormat> = {}

export { setLanguage }

export const t = (key: TextKey, value: string | number = ''): string =>
  fill((language().startsWith('zh') ? zh : en)[key], String(value))

export const explain = (why: Failure | undefined): string | undefined => why && t(why.code, why.detail)

export const formatDate = (time: number): string => (dateFormats[language()] ??= dateFormatOf(language())).format(time)

export const formatNumber = (value: number): string => value.toLocaleString(language())

export const formatList = (items: readonly string[]): string =>
  new Intl.ListFormat(language().startsWith('zh') ? 'zh' : 'en-GB').format(items)

export function formatDuration(ms: number): string {
  const [unit, value] = ms < 120_000 ? ['second', ms / 1000] : ['minute', ms / 60_000]
  return value.toLocaleString(language(), { style: 'unit', unit, maximumFractionDigits: value < 10 ? 1 : 0 })
}
