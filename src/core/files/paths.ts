// Paths in the journal are absolute, with forward slashes on every system.

export const isUnder = (path: string, folder: string): boolean =>
  path.startsWith(folder.endsWith('/') ? folder : `${folder}/`) && path !== folder

export const isWithin = (path: string, folder: string): boolean => path === folder || isUnder(path, folder)

export const overlap = (one: string, other: string): boolean => isWithin(one, other) || isUnder(other, one)

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1)

/** Relative to `root`, or unchanged if it lies elsewhere. */
export const relativeTo = (root: string, path: string): string =>
  isUnder(path, root) ? path.slice(root.length).replace(/^\//, '') : path

/** The folders between a root and a path, outermost first. */
export function parentsOf({ root, path }: Place): string[] {
  if (!isUnder(path, root)) return []
  const parents: string[] = []
  for (let end = path.indexOf('/', root.length + 1); end > 0; end = path.indexOf('/', end + 1)) {
    parents.push(path.slice(0, end))
  }
  return parents
}

/** A path, and the workspace folder that confines every read and write of it. */
export interface Place {
  root: string
  path: string
}
