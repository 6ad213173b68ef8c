// Packs the built plugin into DSH's home, and prints the tarball's path for `dsh plugin add`.
// A tarball needs no permission to build, which each pnpm asks for in another way.
import { execSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import manifest from '../package.json' with { type: 'json' }
import { dshHome } from '../src/cli/home.ts'

const name = `${manifest.name}-${manifest.version}`
execSync('npm pack --ignore-scripts --loglevel=error')
const content = readFileSync(`${name}.tgz`)
rmSync(`${name}.tgz`)

// The profile refers to this file for good, so it must outlive the clone. It is named after its content,
// since pnpm 10 and 11 keep the old build when a tarball of the same name is added again.
const folder = join(dshHome(), 'data', 'chat-edit', 'packages')
const tarball = join(folder, `${name}-${hash('sha256', content).slice(0, 12)}.tgz`)
// This can create the plugin's data folder, which is private.
mkdirSync(folder, { recursive: true, mode: 0o700 })
writeFileSync(tarball, content)
console.log(tarball)
