// A session's background jobs, and giving one to another session under the same id. DSH has no call for that, so this
// sets the owner in the job service's own record. Access, the job list and the notice of its end all go by it.
import type { Line } from '../line.ts'
import type { Agent, Context, Job } from '../services.ts'

interface JobRecord {
  owner?: Agent
}

interface Internals {
  store?: Map<string, JobRecord>
  /** Ends a session's jobs when it is unloaded. */
  ensureOwnerCleanup?(owner: Agent): void
  /** DSH 0.1 tells pages of a session's whole list. */
  notifyChanged?(owner: Agent | undefined): void
  /** DSH 0.2 tells them of each job. */
  emit?(event: { type: 'removed' | 'registered'; job: object }, owner: Agent | undefined): void
  view?(job: JobRecord): object
}

const internalsOf = (root: Context): Internals => (root.get('jobs') ?? {}) as Internals

/** Ended ones too. DSH's list also holds jobs that no session owns. */
export const jobsOf = (root: Context, line: Line, agent: Agent): Job[] =>
  (root.get('jobs')?.list(line.jobOwner(agent)) ?? []).filter(job => (job.ownerSession ?? job.owner) === agent.id)

export const isRunning = (job: Job): boolean => job.status === 'running' || job.status === 'stopping'

export function canHandOverJobs(root: Context): boolean {
  const { store, ensureOwnerCleanup, notifyChanged, view } = internalsOf(root)
  return store instanceof Map && ensureOwnerCleanup !== undefined && (notifyChanged ?? view) !== undefined
}

export function handOverJob(root: Context, jobId: string, heir: Agent): void {
  const jobs = internalsOf(root)
  const job = jobs.store?.get(jobId)
  if (!job) return
  const [former, formerView] = [job.owner, jobs.view?.(job)]
  jobs.ensureOwnerCleanup?.(heir)
  job.owner = heir
  for (const owner of [former, heir]) jobs.notifyChanged?.(owner)
  if (!formerView) return
  jobs.emit?.({ type: 'removed', job: formerView }, former)
  jobs.emit?.({ type: 'registered', job: { ...formerView, owner: heir.id } }, heir)
}
