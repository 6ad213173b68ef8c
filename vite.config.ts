import solid from 'vite-plugin-solid'
import { defineConfig } from 'vitest/config'
import { client } from './scripts/client-build.ts'

export default defineConfig({
  // Delegated handlers run on `document`, too late to keep a key or a drop from DSH's own listeners.
  plugins: [{ ...solid({ solid: { delegateEvents: false } }), apply: 'build' }],
  builder: {},
  build: { emptyOutDir: false },
  environments: {
    client,
    // Libraries are bundled, so the package installs from a folder, a tarball or git with no dependencies.
    ssr: {
      resolve: { noExternal: true },
      build: {
        rolldownOptions: {
          input: { index: 'src/host/index.ts', cli: 'src/cli/index.ts' },
          output: { chunkFileNames: '[name].js' },
        },
      },
    },
  },
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
})
