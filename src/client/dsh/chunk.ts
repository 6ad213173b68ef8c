// Both come from the wrapper in scripts/client-build.ts.
declare const chunks: Record<string, object>
declare const require: (id: string) => unknown

/** Makes a chunk of this bundle available to `import()`. DSH serves only one file per plugin, so the host half sends it. */
export function addChunk(name: string, code: string): void {
  const exports = {}
  new Function('require', 'exports', code)(require, exports)
  chunks[`./${name}.js`] = exports
}
