// DSH looks at a message's session mentions only once its turn has started, which for an edit is after the stop.
import type { Line } from './line.ts'
import type { Host } from './port.ts'
import type { Context } from './services.ts'

/** The address holds the session's id, as JSON in base64url. */
const ADDRESS = /dsh-session:([\w-]+)/g

function idIn(address: string): unknown {
  try {
    return JSON.parse(Buffer.from(address, 'base64url').toString())
  } catch {
    return undefined
  }
}

export function checkMentions(root: Context, line: () => Line): Host['checkMentions'] {
  return async text => {
    const resolver = root.get('sessionReferenceResolver')
    if (!resolver) return
    const addresses = new Set([...text.matchAll(ADDRESS)].map(([, address = '']) => address))
    const most = resolver.config?.maxReferences ?? Infinity
    if (addresses.size > most) throw new Error(`a message can mention at most ${most}`)
    for (const address of addresses) {
      const id = idIn(address)
      if (typeof id !== 'string' || !(await line().read(id))) throw new Error(`dsh-session:${address} does not exist`)
    }
  }
}
