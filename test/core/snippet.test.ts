import { expect, it } from 'vitest'
import { snippetOfMatch } from '../../src/core/snippet.ts'
import { LONG, written } from './snippets.ts'

it('shows a match far into a text, in the case that it was written in', () => {
  expect(written(snippetOfMatch(`${LONG}Then ÉCRIS it.`, ['absent', 'écris']))).toBe(
    '…tests with care. Then [ÉCRIS] it.',
  )
})
