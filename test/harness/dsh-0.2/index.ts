// A stand-in for DSH 0.2, on top of the real 0.1.0-rc.8. The built plugin is handed contexts that offer 0.2's services
// and hide 0.1's, so its 0.2 adapters run. This shows that they fit 0.2 as its source reads, not that they work on it.
//
// Each behaviour names the file that it follows, under `packages/`, and one of these commits:
//   eb0a43c7  0.1.7-rc.2     deepseek-ai/deepseek-harness; it stands for 0.2.0, whose own source was not found
//   26da1105  0.2.1-rc.3     hadimaster65555/deepseek-harness-master-ver, a fork
//   d885a4cb  0.2.2-rc.5     EXNP-Inc/Omega, a fork
//   3a39e013  0.2.3-alpha.2  shipitdev/reevo, a fork
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { stringify } from 'yaml'
import { projectRoot } from '../dsh.ts'
import { presentInBrowser } from './browser-context.ts'
import { replaceUserRows } from './user-row.ts'

const read = path => readFile(join(projectRoot, path), 'utf8')
const moduleAt = (...path) => JSON.stringify(pathToFileURL(join(...path)))

const loadInside = `({ id, factory }) => window.__ModuleLoader__.load({
  id,
  factory: require => (${presentInBrowser})(factory, require, ${replaceUserRows}),
})`

/** Writes a package that is this checkout's build inside the stand-in, and gives its folder. */
export async function packageOnDsh02(parent) {
  const folder = join(parent, 'on-dsh-0.2')
  const { name, version, type, dsh } = JSON.parse(await read('package.json'))
  const exports = { '.': './index.js', './client': './client.js', './package.json': './package.json' }
  const hostRow = { insert: [{ id: 'dsh-0.2', name: join(import.meta.dirname, 'host.ts') }] }
  const files = {
    'package.json': JSON.stringify({ name, version, type, dsh, exports }),
    'cordis.patch.yml': (await read('cordis.patch.yml')) + stringify([hostRow]),
    'index.js': `
      import * as plugin from ${moduleAt(projectRoot, 'dist/index.js')}
      import { present } from ${moduleAt(import.meta.dirname, 'host-context.ts')}
      export const name = plugin.name
      export const apply = (ctx, config) => plugin.apply(present(ctx), config)`,
    'client.js': (await read('dist/client.js')).replace('window.__ModuleLoader__.load', () => `(${loadInside})`),
  }
  await mkdir(folder)
  await Promise.all(Object.entries(files).map(([file, text]) => writeFile(join(folder, file), text)))
  return folder
}

/** Playwright's context options for a tab with other `settings` than those in browser-context.ts. */
export const tabWith = (dsh, settings) => ({
  storageState: {
    cookies: [],
    origins: [
      { origin: new URL(dsh.url).origin, localStorage: [{ name: 'dsh-0.2', value: JSON.stringify(settings) }] },
    ],
  },
})
