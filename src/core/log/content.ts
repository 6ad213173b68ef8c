// A message's content: reading it, and building the edited one.
import type { Attachment, Block } from './log.ts'

const EXCERPT_LENGTH = 120

export const isAttachment = (block: Block): block is Attachment => block.type === 'image' || block.type === 'file'

export const textOf = (content: readonly Block[]): string =>
  content.map(block => (block.type === 'text' ? block.text : '')).join('')

export const hasImage = (content: readonly Block[]): boolean =>
  content.some(block => block.type === 'image' || (block.type === 'tool-result' && hasImage(block.content)))

export const attachmentNames = (content: readonly Block[]): string[] =>
  content.filter(isAttachment).map(({ type, attachment }) => attachment.name ?? type)

/** One line that stands for the message in a list. */
export function excerptOf(content: readonly Block[]): string {
  const text = textOf(content).trim() || attachmentNames(content).join(', ')
  const start = text.slice(0, EXCERPT_LENGTH).toWellFormed().replace(/\s+/g, ' ')
  return text.length > EXCERPT_LENGTH ? `${start}…` : start
}

export interface ContentChange {
  text: string
  /** Indexes among the original's attachments. */
  keep: readonly number[]
  added: readonly Attachment[]
}

/** Blocks stay in their order. New attachments go before the closing text, where the composer puts them. */
export function editContent(original: readonly Block[], { text, keep, added }: ContentChange): Block[] {
  const attachments = original.filter(isAttachment)
  const firstText = original.find(block => block.type === 'text')
  const newText: Block[] = text === '' ? [] : [{ type: 'text', text }]
  const unchanged = text === textOf(original)
  const content = original.flatMap((block): Block[] => {
    // Rebuilt without other fields, so that an image that DSH offloaded reaches the model again.
    if (isAttachment(block)) {
      return keep.includes(attachments.indexOf(block)) ? [{ type: block.type, attachment: block.attachment }] : []
    }
    if (block.type !== 'text' || unchanged) return [block]
    return block === firstText ? newText : []
  })
  content.splice(content.findLastIndex(isAttachment) + 1, 0, ...added)
  return firstText ? content : [...content, ...newText]
}
