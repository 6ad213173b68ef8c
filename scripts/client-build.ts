// How the browser half is built. DSH loads one classic script per plugin, which hands it a CommonJS factory.
import type { EnvironmentOptions } from 'vite'

export const browserBundle = (id: string, entry: string): EnvironmentOptions => ({
  build: {
    target: 'es2024',
    lib: { entry, formats: ['cjs'], fileName: () => 'client.js' },
    rolldownOptions: {
      external: [/^react/, /^@deepseek-ai\//],
      output: {
        postBanner: `window.__ModuleLoader__.load({id:${JSON.stringify(id)},factory(require){var exports={};`,
        postFooter: 'return{name:exports.name,apply:exports.apply}}});',
      },
    },
  },
})
