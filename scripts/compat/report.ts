// What a run found, as text for the terminal and as a report to paste into a bug.
import { homedir, hostname, userInfo } from 'node:os'
import { stripVTControlCharacters } from 'node:util'
import manifest from '../../package.json' with { type: 'json' }

const SECRET = 'token|key|secret|password|cookie|authorization|bearer'

/** In this order. A path may hold spaces, so it takes the rest of its line. */
const PRIVATE = [
  [/\bfile:\/\/.*/g, '<path>'],
  [/\b[a-z][a-z+]*:\/\/\S+/gi, '<url>'],
  [/(?<![\w>])(?:(?:[a-z]:|~|\.+)[/\\]|[/\\]+[^\s/\\][^/\\\n]*[/\\]).*/gi, '<path>'],
  [/[\w.+-]+@[\w-]+\.[a-z][\w.-]*/gi, '<address>'],
  [new RegExp(`((?:${SECRET})["']? *[=:] *|bearer +).+`, 'gi'), '$1<secret>'],
  [/(?=[\w+/-]*\d)[\w+/-]{20,}/g, '<secret>'],
]

/** What no pattern can know. */
function ownWords() {
  const secrets = Object.entries(process.env).filter(([name]) => new RegExp(SECRET, 'i').test(name))
  return [homedir(), userInfo().username, hostname(), ...secrets.map(([, value]) => value)]
}

export function redact(text, words = ownWords()) {
  const general = PRIVATE.reduce((rest, [pattern, mark]) => rest.replace(pattern, mark), text)
  return words
    .filter(word => word.length > 1)
    .map(word => new RegExp(`(?<![a-z0-9])${RegExp.escape(word)}(?![a-z0-9])`, 'gi'))
    .reduce((rest, word) => rest.replace(word, '<private>'), general)
}

export function describe({ verdict, part, detail }, clean = text => text) {
  const lines = detail ? [clean(stripVTControlCharacters(detail)).trim().replace(/^/gm, '      ')] : []
  return [`${verdict}  ${part}`, ...lines].join('\n')
}

export function summarise(results, version = 'not found') {
  const count = verdict => results.filter(result => result.verdict === verdict).length
  return `DSH ${version}: ${count('pass')} passed, ${count('FAIL')} failed, ${count('skip')} skipped`
}

export function reportOf(results, version) {
  const machine = `${manifest.name} ${manifest.version}, Node ${process.version}, ${process.platform} ${process.arch}`
  const parts = results.map(result => describe(result, redact))
  return ['````text', summarise(results, version), machine, '', ...parts, '````', ''].join('\n')
}
