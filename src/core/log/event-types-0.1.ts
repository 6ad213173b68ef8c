/**
 * The event types of DSH 0.1.0-rc.8. DSH refuses to load a log that holds any other type, unless the event is
 * marked `ignorable`. renumber.ts knows how each of these refers to other events.
 */
export const KNOWN_EVENT_TYPES: ReadonlySet<string> = new Set(
  Object.entries({
    agent: ['inbox/spliced'],
    'agent-preset': ['selected'],
    approval: ['asked', 'decided', 'policy'],
    assistant: ['chunk', 'message'],
    command: ['done', 'run'],
    compaction: ['end', 'prune', 'start', 'summary'],
    feedback: ['record'],
    goal: ['change'],
    hook: ['invoked', 'result'],
    llm: ['retry', 'retry-started'],
    permission: ['preset'],
    plan: ['mode'],
    request: ['context', 'header'],
    sandbox: ['mode'],
    schedule: ['change'],
    session: ['end-seed', 'title', 'title-llm-request'],
    step: ['end', 'start'],
    subagent: ['descriptor'],
    team: ['member', 'message/delivered', 'message/queued', 'task'],
    todo: ['write'],
    tool: ['call', 'code-dispatch', 'code-dispatch-start', 'result'],
    'tool-workflow': ['agent-end', 'agent-start', 'run-end', 'run-start'],
    turn: ['end', 'start'],
    user: ['message'],
    web: ['deepseek-search-llm-request'],
  }).flatMap(([owner, names]) => names.map(name => `${owner}/${name}`)),
)

/** DSH upgrades or refuses these by name, `ignorable` or not. */
export const RETIRED_EVENT_TYPES = ['steering/message', 'request/header-delta', 'mode/set']

export const TURN_END = 'turn/end'
