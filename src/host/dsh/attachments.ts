// DSH's store of attachments, and its limits.
import type { Attachment } from '../../core/log/log.ts'
import { offers } from '../../core/offers.ts'
import type { Context } from './line.ts'
import type { Host } from './port.ts'

const NO_IMAGES = { maxImageBytes: 0, maxImagesPerMessage: 0, maxMessageImageBytes: 0, mediaTypes: [] }

export function attachments(root: Context): Pick<Host, 'limits' | 'saveUploads'> {
  return {
    limits: () => ({
      ...(root.get('attachments')?.imageLimits ?? NO_IMAGES),
      files: offers(root, 'attachments.saveFile'),
    }),

    async saveUploads(uploads) {
      const store = root.get('attachments')
      const decoded = uploads.map(({ type, name, mediaType, data }) => ({
        type,
        input: { name, mediaType, data: Buffer.from(data, 'base64') },
      }))
      const images = await store.saveImages(decoded.filter(({ type }) => type === 'image').map(({ input }) => input))
      let nextImage = 0
      return Promise.all(
        decoded.map(async ({ type, input: { name, data } }): Promise<Attachment> => ({
          type,
          attachment: type === 'image' ? images[nextImage++] : await store.saveFile({ name, data }),
        })),
      )
    },
  }
}
