// The settings in force, and whether this DSH can edit.
import type { Config } from './config.ts'
import type { AttachmentLimits } from './policy.ts'

export const PREFERENCE_KEYS = ['archiveOriginal', 'stopActivity', 'restoreFiles'] as const

export type PreferenceKey = (typeof PREFERENCE_KEYS)[number]

/** A feature that some DSH cannot support. Its absence takes nothing else with it. */
export type MissingFeature = 'jobs' | 'subagents' | 'ratings' | 'unloading' | 'rewriting'

export interface Status {
  /** Absent while the config is invalid. */
  config?: Config
  configProblems: string[]
  /** Where the user changes the config. */
  patchFile: string
  /** The switches that were set in Settings. They win over the config. */
  overrides: Partial<Record<PreferenceKey, boolean>>
  /** The DSH line whose adapter is in use. */
  line: string
  /** What the plugin needs and this DSH lacks. */
  missing: string[]
  gaps: MissingFeature[]
  /** Why versions cannot be saved. */
  storageProblems: string[]
  /** Stored records that could not be read, and were left as they are. */
  skippedRecords: number
  limits: AttachmentLimits
}

/** Off while the config is invalid, since a guess could hide or stop work. */
export const preference = (status: Status, key: PreferenceKey): boolean =>
  status.config !== undefined &&
  (status.overrides[key] ?? (key === 'restoreFiles' ? status.config.files.restore : status.config[key]))

/** Whether an edit first stops the versions that work. `archive` is the editor's switch, if it was set. */
export const stopsWork = (status: Status, archive?: boolean): boolean =>
  (archive ?? preference(status, 'archiveOriginal')) && preference(status, 'stopActivity')

export const whyEditingIsOff = (status: Status): string[] => [
  ...status.configProblems,
  ...status.missing.map(what => `DSH lacks ${what}`),
  ...status.storageProblems,
]
