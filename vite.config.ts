import solid from 'vite-plugin-solid'
import { defineConfig } from 'vitest/config'

// DSH loads a client plugin as a classic script that hands a CommonJS factory to its module loader.
const openFactory = `window.__ModuleLoader__.load({id:"dsh-chat-edit",factory(require){var module={exports:{}},exports=module.exports;`
const closeFactory = `return module.exports}});`

export default defineConfig({
  // Delegated handlers run on `document`, too late to keep a key or a drop from DSH's own listeners.
  plugins: process.env.VITEST ? [] : [solid({ solid: { delegateEvents: false } })],
  builder: {},
  build: { emptyOutDir: false },
  environments: {
    client: {
      build: {
        lib: { entry: 'src/client/index.tsx', formats: ['cjs'], fileName: () => 'client.js' },
        rolldownOptions: {
          external: [/^react/, /^@deepseek-ai\//],
          output: { postBanner: openFactory, postFooter: closeFactory },
        },
      },
    },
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
