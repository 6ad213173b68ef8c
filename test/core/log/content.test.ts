import { expect, it } from 'vitest'
import { editContent, excerptOf } from '../../../src/core/log/content.ts'
import { image, text } from './logs.ts'

const [a, b, c] = ['a.png', 'b.png', 'c.png'].map(image)

it.each([
  [
    'keeps every block of an unchanged message in place',
    [text('x'), a, text('y')],
    { text: 'xy', keep: [0] },
    [text('x'), a, text('y')],
  ],
  ['puts changed text where the text began', [text('x'), a, text('y')], { text: ' z\n', keep: [0] }, [text(' z\n'), a]],
  ['removes one of two equal images', [a, { ...a }, text('x')], { text: 'x', keep: [1] }, [a, text('x')]],
  ['adds attachments after the kept ones', [a, b, text('x')], { text: 'x', keep: [1], added: [c] }, [b, c, text('x')]],
  ['adds text to an image', [a], { text: 'x', keep: [0] }, [a, text('x')]],
  ['leaves no empty text block', [a, text('x')], { text: '', keep: [0] }, [a]],
  ['sends an offloaded image again', [{ ...a, offloaded: true }], { text: '', keep: [0] }, [a]],
])('%s', (_, original, change, expected) => {
  expect(editContent(original, { added: [], ...change })).toEqual(expected)
})

it('makes an excerpt of one well-formed line, or of the names of the attachments', () => {
  expect(excerptOf([text('\n one\n\ttwo ')])).toBe('one two')
  expect(excerptOf([a, b])).toBe('a.png, b.png')
  const long = excerptOf([text(`x${'😀'.repeat(100)}`)])
  expect([long.length, long.isWellFormed(), long.at(-1)]).toEqual([121, true, '…'])
})
