import { createMemo, type Accessor } from 'solid-js'
import { fill } from '../../core/failure.ts'
import { en } from './en.ts'
import { zh } from './zh.ts'

export type TextKey = keyof typeof en

export type Translate = (key: TextKey, value?: string | number) => string

export const createTranslate =
  (language: Accessor<string>): Translate =>
  (key, value = '') =>
    fill((language().startsWith('zh') ? zh : en)[key], String(value))

export function createDateFormat(language: Accessor<string>): (time: number) => string {
  const format = createMemo(() => new Intl.DateTimeFormat(language(), { dateStyle: 'medium', timeStyle: 'short' }))
  return time => format().format(time)
}
