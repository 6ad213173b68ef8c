// What the recording of files needs from DSH: word of each message and tool call, before it has any effect.

export interface Activity {
  /** The top session, also when a sub-agent of it acts. */
  sessionId: string
  /** The id of the message or the tool call. */
  id: string
  /** Where the acting agent works at this moment. */
  folder: string | undefined
  /** Whether that folder is on the host's disk. It is one promise for all that an agent does, and never rejects. */
  isLocal: Promise<boolean>
}

export interface ToolCall extends Activity {
  /** A `tool` names each path before it writes. A `command` may write anywhere. */
  effect: 'none' | 'tool' | 'command'
  signal: AbortSignal
}

export interface ToolWatcher {
  beforeWrite(path: string): Promise<void>
  /** `stillRuns` is given if the call left a job, a terminal or an external sub-agent behind. */
  end(failed: boolean, stillRuns?: () => boolean): void
}

/** None of its functions may throw or reject. */
export interface ToolListener {
  /** A message that the user typed, or one that lets a turn go on, is entering a step. */
  onMessage(activity: Activity): void
  /** DSH did not answer as expected, so something that a session did has gone unseen. */
  onFailure(sessionId: string, error: unknown): void
  /** The tool waits for this. */
  onCall(call: ToolCall): Promise<ToolWatcher | undefined>
}

export interface ToolHooks {
  /** Gives the function that stops listening. */
  listen(listener: ToolListener): () => void
  /** One for each agent that has a turn running, sub-agents included. */
  runningTurns(): { sessionId: string; folder: string }[]
}
