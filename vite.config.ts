import solid from 'vite-plugin-solid'
import { defineConfig } from 'vitest/config'
import { browserBundle } from './scripts/client-build.ts'

const onStandIn = {
  name: 'stand-in',
  include: ['test/e2e/{edit,attachments,versions,tabs,files,turn-end,completion,keyboard,choosing,rewrite}.test.ts'],
  env: { DSH_LINE: '0.2' },
}

export default defineConfig({
  // Delegated handlers run on `document`, too late to keep a key or a drop from DSH's own listeners.
  plugins: [{ ...solid({ solid: { delegateEvents: false } }), apply: 'build' }],
  builder: {},
  build: { emptyOutDir: false },
  environments: {
    client: browserBundle('dsh-chat-edit', 'src/client/index.tsx'),
    // Libraries are bundled, so the package installs from a folder, a tarball or git with no dependencies.
    ssr: {
      resolve: { noExternal: true },
      build: {
        rolldownOptions: {
          input: {
            index: 'src/host/index.ts',
            cli: 'src/cli/index.ts',
            'files-worker': 'src/host/files/worker/index.ts',
          },
          output: { chunkFileNames: '[name].js' },
        },
      },
    },
  },
  test: {
    tags: [{ name: 'both-lines', description: 'Also runs on the stand-in for DSH 0.2.' }],
    // `DSH_LINE=0.2` runs all the main browser tests on the stand-in, and nothing else.
    projects: (process.env.DSH_LINE === '0.2'
      ? [onStandIn]
      : [
          { name: 'dsh', include: ['test/**/*.test.ts'] },
          {
            ...onStandIn,
            include: ['test/e2e/{edit,tabs,files,turn-end,completion,keyboard,choosing,rewrite}.test.ts'],
            setupFiles: ['test/harness/dsh-0.2/only-tagged.ts'],
          },
        ]
    ).map(test => ({ extends: true, test })),
    // Node would get Solid's build for servers, in which nothing is reactive.
    alias: [{ find: /^solid-js$/, replacement: 'solid-js/dist/solid.js' }],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
})
