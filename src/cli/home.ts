import { homedir } from 'node:os'
import { resolve } from 'node:path'

/** DSH's home, by DSH's own rule. */
export function dshHome(): string {
  const home = process.env.DSH_HOME?.trim() ? process.env.DSH_HOME : '~/.dsh'
  return resolve(home.replace(/^~(?=$|[/\\])/, homedir))
}
