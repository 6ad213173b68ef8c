// How the browser half is built. DSH loads one classic script per plugin, which hands it a CommonJS factory.
import type { EnvironmentOptions } from 'vite'

// DSH's `require` knows nothing of our chunks, so they are looked up first. src/client/dsh/chunk.ts adds to them.
const OPEN_FACTORY =
  'window.__ModuleLoader__.load({id:"dsh-chat-edit",factory(fromDsh){' +
  'var exports={},chunks={"./client.js":exports},require=id=>chunks[id]??fromDsh(id);'
const CLOSE_FACTORY = 'return{name:exports.name,apply:exports.apply}}});'

export const client: EnvironmentOptions = {
  build: {
    target: 'es2024',
    // Terser, and then Rolldown's own minifier below. Either alone leaves the script over its 64 kB limit.
    minify: 'terser',
    lib: { entry: 'src/client/index.tsx', formats: ['cjs'], fileName: () => 'client.js' },
    rolldownOptions: {
      external: [/^react/, /^@deepseek-ai\//],
      // What the lazy chunk shares with the entry stays in the entry, not in a third file.
      preserveEntrySignatures: 'allow-extension',
      output: {
        chunkFileNames: '[name].js',
        generatedCode: { symbols: false },
        minify: true,
        postBanner: chunk => (chunk.isEntry ? OPEN_FACTORY : ''),
        postFooter: chunk => (chunk.isEntry ? CLOSE_FACTORY : ''),
      },
    },
  },
}
