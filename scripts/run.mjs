// Gets a fresh clone ready, then runs the tests or a script: `node scripts/run.mjs <test | file> [arguments]`.
// Plain JavaScript with no imports from npm, since it runs first, on whatever Node the machine has.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const root = fileURLToPath(new URL('..', import.meta.url))
const [script, ...scriptArguments] = process.argv.slice(2)

// Set-up reports on stderr, so that stdout is the script's alone.
const say = text => console.error(`[set-up] ${text}`)
const shell = process.platform === 'win32'
const works = (command, ...args) => spawnSync(command, args, { stdio: 'ignore', shell }).status === 0
const prependPath = folder => (process.env.PATH = folder + delimiter + process.env.PATH)

function stop(reason) {
  say(reason)
  process.exit(1)
}

function run(command, args, { cwd = root, stdout = process.stderr } = {}) {
  const { status, error } = spawnSync(command, args, { cwd, stdio: ['inherit', stdout, 'inherit'], shell })
  if (error) stop(`Could not run ${command}: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

function ensureNode() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  if (major >= 24 || (major === 22 && minor >= 19)) return
  const prefix = join(root, '.cache', 'node')
  if (!existsSync(join(prefix, 'bin', 'node'))) {
    if (!works('micromamba', '--version')) {
      stop(`DSH needs Node 22.19+ or 24+, and this is ${process.version}. Install a newer Node, or micromamba.`)
    }
    say(`DSH needs a newer Node than ${process.version}: installing Node 24 from conda-forge into .cache/`)
    run('micromamba', [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      'nodejs=24',
    ])
  }
  prependPath(join(prefix, 'bin'))
}

function ensureInstalled(what, folder, lockfile, command, args) {
  const lock = readFileSync(join(folder, lockfile), 'utf8')
  const stamp = join(folder, 'node_modules', '.installed-lockfile')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return
  say(`Installing ${what}`)
  run(command, args, { cwd: folder })
  writeFileSync(stamp, lock)
}

function ensureChromium() {
  // The headless shell draws the same pages with a third less work.
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
  const folders = process.env.PATH.split(delimiter)
  const find = () => names.flatMap(name => folders.map(folder => join(folder, name))).find(existsSync)
  if (process.env.CHROMIUM_PATH) return
  if (!find() && process.getuid?.() === 0 && works('apt-get', '--version')) {
    say("Installing Debian's Chromium")
    run('apt-get', ['update', '-qq'])
    run('apt-get', ['install', '-y', '-qq', 'chromium-headless-shell', 'fonts-noto-cjk'])
  }
  process.env.CHROMIUM_PATH =
    find() ?? stop('Install Chromium (on Debian: sudo apt-get install chromium), or set CHROMIUM_PATH to Chrome.')
}

ensureNode()
prependPath(join(root, 'node_modules', '.bin'))
ensureInstalled('the build tools', root, 'package-lock.json', 'npm', ['ci', '--ignore-scripts', '--include=dev'])
if (script !== 'scripts/pack.ts')
  ensureInstalled('DSH', join(root, 'test', 'dsh'), 'pnpm-lock.yaml', 'pnpm', ['install', '--frozen-lockfile'])
if (!['scripts/pack.ts', 'scripts/demo.ts'].includes(script)) ensureChromium()
say('Type-checking and building the plugin')
run('npm', ['run', '--silent', 'build'])
if (script === 'test') {
  say('Linting')
  run('npm', ['run', '--silent', 'lint'])
  run('vitest', ['run', ...scriptArguments], { stdout: 'inherit' })
} else {
  // Ctrl+C reaches the script too, which cleans up before it ends.
  process.on('SIGINT', () => {})
  run('node', [script, ...scriptArguments], { stdout: 'inherit' })
}
