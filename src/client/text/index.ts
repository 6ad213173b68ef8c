import type { Accessor } from 'solid-js'
import { fill } from '../../core/failure.ts'
import { en } from './en.ts'
import { zh } from './zh.ts'

export type TextKey = keyof typeof en

export type Translate<Key extends string = TextKey> = (key: Key, value?: string | number) => string

export function translator<Key extends string>(
  language: Accessor<string>,
  english: Record<Key, string>,
  chinese: Record<Key, string>,
): Translate<Key> {
  return (key, value = '') => fill((language().startsWith('zh') ? chinese : english)[key], String(value))
}

export const createTranslate = (language: Accessor<string>): Translate => translator(language, en, zh)
