import { crc32, deflateSync } from 'node:zlib'

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data])
  const framed = Buffer.alloc(body.length + 8)
  framed.writeUInt32BE(data.length)
  body.copy(framed, 4)
  framed.writeUInt32BE(crc32(body), body.length + 4)
  return framed
}

/** A square PNG of one colour, as a prompt part of DSH's. */
export function png(name, rgb, size = 96) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0])
  header.writeUInt32BE(size, 0)
  header.writeUInt32BE(size, 4)
  const line = [0, ...Array.from({ length: size }, () => rgb).flat()]
  const pixels = deflateSync(Buffer.from(Array.from({ length: size }, () => line).flat()))
  const signature = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1')
  const file = Buffer.concat([signature, chunk('IHDR', header), chunk('IDAT', pixels), chunk('IEND', Buffer.alloc(0))])
  return { type: 'image', mediaType: 'image/png', name, data: file.toString('base64') }
}

export const RED = png('red.png', [222, 84, 72])
export const GREEN = png('green.png', [70, 168, 112])
export const BLUE = png('blue.png', [77, 107, 254])
