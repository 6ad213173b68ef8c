// The conversation that `npm start` opens: a small project, and two turns in which the agent changes it.
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

export const TITLE = 'Sample: edit any message'

const FILES = {
  'README.md': '# Bakery\n\nThe price list of a small bakery.\n',
  'menu.js': "export const menu = [\n  { name: 'Baguette', price: 2 },\n  { name: 'Croissant', price: 3 },\n]\n",
}

const SLOGAN = 'Write a one-line slogan for the bakery to slogan.txt.'
const SALE = 'Halve the prices in menu.js, and announce the sale in SALE.md.'
export const PROMPTS = [SLOGAN, SALE]

const read = file_path => ['read', { file_path }]
const write = (file_path, content) => ['write', { file_path, content }]
const edit = (file_path, old_string, new_string) => ['edit', { file_path, old_string, new_string }]

/** The tool calls that the offline model makes for a prompt. It follows the words of an edited one too. */
export function offlineAgent(prompt) {
  if (/slogan/i.test(prompt)) return [write('slogan.txt', 'Worth getting up for.\n')]
  const factor = /halve/i.test(prompt) ? 0.5 : /double/i.test(prompt) ? 2 : undefined
  if (!factor) return []
  const reprice = (name, price) =>
    edit('menu.js', `'${name}', price: ${price} `, `'${name}', price: ${price * factor} `)
  const announce = factor < 1 ? [write('SALE.md', '# Sale\n\nEverything is half price this week.\n')] : []
  return [read('menu.js'), reprice('Baguette', 2), reprice('Croissant', 3), ...announce]
}

export async function writeProject(parent) {
  const path = join(parent, 'bakery')
  await mkdir(path)
  await Promise.all(Object.entries(FILES).map(([name, text]) => writeFile(join(path, name), text)))
  return path
}
