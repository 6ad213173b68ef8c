// DSH's store of attachments, and its limits.
import { offers } from '../../core/offers.ts'
import type { Host } from './port.ts'
import type { Context } from './services.ts'

const NO_IMAGES = { maxImageBytes: 0, maxImagesPerMessage: 0, maxMessageImageBytes: 0, mediaTypes: [] }

export function attachments(root: Context): Pick<Host, 'limits' | 'saveUpload'> {
  return {
    limits: () => ({
      ...(root.get('attachments')?.imageLimits ?? NO_IMAGES),
      files: offers(root, 'attachments.saveFile'),
    }),

    async saveUpload({ type, name, mediaType, data: base64 }) {
      const [store, data] = [root.get('attachments'), Buffer.from(base64, 'base64')]
      const attachment =
        type === 'image'
          ? (await store?.saveImages([{ name, mediaType, data }]))?.[0]
          : await store?.saveFile({ name, data })
      if (!attachment) throw new Error('DSH did not store it')
      return { type, attachment }
    },
  }
}
