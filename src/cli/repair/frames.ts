// A compressed log is a run of zstd frames (RFC 8878): one for the header, then one for each batch of lines.
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'

const MAGIC = 0xfd2fb528
const REPEATED_BYTE_BLOCK = 1

/** Node cannot do this: given several frames, some of its releases decode the first and others all. */
export function splitFrames(file: Buffer): Buffer[] {
  const frames: Buffer[] = []
  for (let start = 0, end; start < file.length; start = end) {
    end = frameEnd(file, start)
    frames.push(file.subarray(start, end))
  }
  return frames
}

/** Whether a crash cut the frame short. */
export const isTorn = (frame: Buffer): boolean => frameEnd(frame, 0) > frame.length

/** Past the end of the file, for a frame that was cut short. */
function frameEnd(file: Buffer, start: number): number {
  if (start + 5 > file.length) return Infinity
  if (file.readUInt32LE(start) !== MAGIC) throw new Error(`it is damaged at byte ${start}`)
  const flags = file.readUInt8(start + 4)
  const windowBytes = flags & 0x20 ? 0 : 1
  const dictionaryBytes = (1 << (flags & 3)) >> 1
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : 1 - windowBytes
  const checksumBytes = flags & 4 ? 4 : 0
  for (let offset = start + 5 + windowBytes + dictionaryBytes + sizeBytes; offset + 3 <= file.length;) {
    const block = file.readUIntLE(offset, 3)
    offset += 3 + (((block >> 1) & 3) === REPEATED_BYTE_BLOCK ? 1 : block >> 3)
    const isLast = block & 1
    if (isLast) return offset + checksumBytes
  }
  return Infinity
}

/** The text of a frame that was cut short can end in the middle of a line. */
export function decompress(frame: Buffer): Buffer {
  return zstdDecompressSync(frame, { finishFlush: constants.ZSTD_e_flush })
}

/** DSH drops a torn line from an unfinished frame, but calls it corruption in a finished one. */
export function compress(text: Buffer, options: { isTorn: boolean }): Buffer {
  return zstdCompressSync(text, {
    params: { [constants.ZSTD_c_checksumFlag]: 1 },
    finishFlush: options.isTorn ? constants.ZSTD_e_flush : constants.ZSTD_e_end,
  })
}
