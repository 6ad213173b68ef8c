// Reads paths afresh for a preview or a restore. It trusts no cache, and stays inside the workspace.
import type { Disk } from '../../../core/files/moves.ts'
import { parentsOf, type Place } from '../../../core/files/paths.ts'
import { ABSENT, type State } from '../../../core/files/state.ts'
import {
  modeOf,
  namesIn,
  readContent,
  realFolder,
  sightExactly,
  stampAt,
  stateOf,
  unknown,
  type Content,
} from './disk.ts'
import type { FileStore } from './store.ts'

export interface Reading {
  state: State
  content?: Content
}

/** A workspace that is gone, or is now a link to somewhere else, is never made again. */
function isInPlace(root: string): boolean {
  try {
    return realFolder(root) === root
  } catch {
    return false
  }
}

/** The state that a path has because of what is above it. Undefined if only real folders lead to it. */
export function stateFromAbove({ bounds }: FileStore, place: Place): State | undefined {
  if (bounds.isOutside(place.root, place.path)) return stampAt(place.path)
  if (!isInPlace(place.root)) return unknown('outside')
  for (const parent of parentsOf(place)) {
    const sighting = sightExactly(parent)
    if (sighting === 'unreadable') return unknown(sighting)
    if (sighting === 'absent' || !sighting.isDirectory()) return ABSENT
  }
  return undefined
}

export function readPlace(store: FileStore, place: Place): Reading {
  const { root, path } = place
  let content: Content | undefined
  const state =
    stateFromAbove(store, place) ??
    stateOf(path, sightExactly(path), stats => {
      const refusal = store.bounds.whyNoCopy(root, path, stats)
      content = refusal ? undefined : readContent(path, stats)
      if (!content) return unknown(refusal ?? 'unreadable', stats)
      return { kind: 'file', hash: content.hash, mode: modeOf(stats), ...(stats.nlink > 1 && { hardLinked: true }) }
    })
  return { state, content }
}

/** It reads each path once, so make a new one for each question. */
export function diskNow(store: FileStore): Disk {
  const states = new Map<string, State>()
  return {
    stateOf(place) {
      const state = states.get(place.path) ?? readPlace(store, place).state
      states.set(place.path, state)
      return state
    },
    // A folder that cannot be listed must not pass for empty.
    namesIn: folder => namesIn(folder) ?? ['?'],
    hasCopy: hash => store.copies.has(hash),
  }
}
