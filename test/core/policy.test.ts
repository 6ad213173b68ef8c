import { expect, it } from 'vitest'
import { parseConfig } from '../../src/core/config.ts'
import { keepable, MAX_TEXT_BYTES, whyNotAttachable, whyNotSendable } from '../../src/core/policy.ts'
import { image } from './log/logs.ts'

const configWith = attachments => parseConfig({ attachments }).config
const limits = {
  maxImageBytes: 100,
  maxImagesPerMessage: 3,
  maxMessageImageBytes: 150,
  mediaTypes: ['image/png'],
  files: true,
}
const png = bytes => ({ type: 'image', mediaType: 'image/png', bytes })
const file = { type: 'file', bytes: 1000 }

it.each([
  [undefined, [png(100), png(40), file], {}, {}],
  ['image-too-large', [png(101)], {}, {}],
  ['images-too-large', [png(100), png(41)], {}, {}],
  ['too-many-images', [png(1), png(1), png(1)], {}, {}],
  ['unsupported-type', [{ ...png(1), mediaType: 'image/tiff' }], {}, {}],
  ['unsupported-type', [file], {}, { files: false }],
  ['adding-off', [png(1)], { allowAdding: false }, {}],
  ['adding-off', [file], { files: 'drop' }, {}],
])('answers %s to adding %j beside a kept image', (code, added, rules, host) => {
  expect(whyNotAttachable(configWith(rules), { ...limits, ...host }, [image('kept')], added)?.code).toBe(code)
})

it('applies the rules for images and for files each to their own kind', () => {
  const attachments = [image('a'), { ...image('b'), type: 'file' }]

  expect(keepable(configWith({ images: 'drop' }), attachments)).toEqual([1])
  expect(keepable(configWith({ files: 'drop' }), attachments)).toEqual([0])
})

it('counts the text limit in bytes, and takes blank text only beside an attachment', () => {
  expect(whyNotSendable('é'.repeat(MAX_TEXT_BYTES / 2), 0)).toBeUndefined()
  expect(whyNotSendable(`${'é'.repeat(MAX_TEXT_BYTES / 2)}.`, 0).message).toBe('The text is longer than 8 MiB.')
  expect([whyNotSendable(' \n', 0).code, whyNotSendable('', 1)]).toEqual(['empty', undefined])
})
