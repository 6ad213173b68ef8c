import { expect, it } from 'vitest'
import { effectOf, mayChangeFiles } from '../../../src/core/files/tools.ts'

it('takes a tool that it does not know for one that may write anywhere', () => {
  expect(['grep', 'edit', 'bash', 'mcp_x', 'subagent'].map(effectOf)).toEqual([
    'none',
    'tool',
    'command',
    'command',
    'none',
  ])
  expect(['grep', 'subagent'].map(mayChangeFiles)).toEqual([false, true])
})
