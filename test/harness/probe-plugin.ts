// A second DSH plugin whose browser half hands its context to the test, which can then play any other plugin or host.
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

const NAME = 'dsh-probe'

/** In the page it is `window.probe = { ctx, React }`. A function in `window.onProbe` runs as the plugin starts. */
export async function writeProbePlugin(parent) {
  const folder = join(parent, NAME)
  const files = {
    'package.json': JSON.stringify({
      name: NAME,
      version: '1.0.0',
      type: 'module',
      exports: { '.': './index.js', './client': './client.js', './package.json': './package.json' },
      dsh: { bundle: { patch: './patch.yml' }, client: { platform: 'web', inject: [] } },
    }),
    'patch.yml': `- insert: [{ id: probe, name: ${NAME} }]`,
    'index.js': 'export function apply() {}',
    'client.js': `window.__ModuleLoader__.load({ id: '${NAME}', factory: require => ({
      inject: ['slots', 'conversation'],
      apply(ctx) { window.probe = { ctx, React: require('react') }; window.onProbe?.(window.probe) },
    }) })`,
  }
  await mkdir(folder)
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(folder, name), text)))
  return folder
}
