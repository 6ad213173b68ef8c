// The stand-in's host plugin. It outlives a reload of the plugin under test, as DSH's own services do.
import { agents } from './agents.ts'
import { attachments } from './attachments.ts'
import { sessionServices } from './sessions.ts'
import { subagents } from './subagents.ts'
import { workspace } from './workspace.ts'

export const name = 'dsh-0.2'
export const inject = ['agentDefaultModel', 'agents', 'apiProxy', 'attachments', 'connection', 'workspaceRegistry']

const DEFAULTS = {
  /** '0.2.0' has no `agent.model` and no worktree projection. It and '0.2.1' have other calls for sub-agents. */
  release: '0.2.3',
  /** Or 'forward', as in 0.1.2 to 0.1.5, or 'unattached'. */
  fork: 'exact',
  /** Or 'altered': `agents.create` changes a corrected reply, as no known release does. */
  seed: 'exact',
  /** Services, or dotted paths of their members, that the host lacks. */
  missing: [],
  /** A text that reaches a session while it is being archived. */
  promptWhileArchiving: undefined,
}

export function apply(ctx) {
  const { root } = ctx
  const settings = { ...DEFAULTS }
  const sessions = sessionServices(root, settings)
  const archive = workspace(root, sessions.sessionQuery, settings)
  const files = attachments(root)
  const delegation = subagents(root, settings)
  const agentOf = sessionId => root.agents.get(sessionId)

  ctx.provide('dsh02', {
    settings,
    services: {
      ...sessions,
      // apps/cli/src/profile-boot.ts, 3a39e013.
      profileContext: { patchPath: root.dshHomePath('profiles', 'web', 'cordis.patch.yml') },
      agents: agents(root, settings),
      workspaceRegistry: archive.registry,
      attachments: files.store,
      // jobs/jobs/src/index.ts, 3a39e013: a caller and an owner are session ids, not agents.
      jobs: {
        list: caller =>
          root.jobs.list(agentOf(caller)).map(({ ownerSession, ...job }) => ({ ...job, owner: ownerSession })),
        kill: (id, caller, reason) => root.jobs.kill(id, agentOf(caller), reason),
        wait: (id, timeout, caller) => root.jobs.wait(id, timeout, agentOf(caller)),
        // Private, in jobs/jobs-local/src/index.ts, 3a39e013. A page hears only of jobs whose view names its session.
        get store() {
          return root.jobs.store
        },
        ensureOwnerCleanup: owner => root.jobs.ensureOwnerCleanup(owner),
        view: job => ({ id: job.id, owner: job.owner.id }),
        emit: ({ job }) => root.jobs.notifyChanged(agentOf(job.owner)),
      },
      get subagents() {
        return delegation.service()
      },
      apiProxy: undefined,
      sessionPersistence: undefined,
    },
  })

  // What tests do in the place of 0.2's own UI and tools.
  const controls = {
    set: changes => void Object.assign(settings, DEFAULTS, changes),
    append: ({ sessionId, type, data }) => void agentOf(sessionId).session.append(type, data),
    fork: sessions.sessionController.fork,
    ...archive.controls,
    ...files.controls,
    ...delegation.controls,
  }
  const serve = async (method, payload) => ({ ok: true, value: (await controls[method](payload)) ?? null })
  ctx.connection.rpc.handle('/stand-in', serve, { authority: 'loopback' })
}
