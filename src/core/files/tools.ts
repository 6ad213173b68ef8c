// What a tool can do to files. DSH has no flag for it, so it goes by name, and a name that we do not know may do anything.

const FILE_TOOLS = new Set(['write', 'edit', 'str_replace_editor', 'apply_patch'])

const READ_ONLY = new Set(
  `read read_image glob grep lsp web_search web_fetch skill todo_write ask_user_question exit_plan_mode job_list
  job_output terminal_list terminal_read create_goal get_goal update_goal schedule_create schedule_delete schedule_list
  session_event_read session_event_search session_event_trace session_search session_trace list_agents report`.split(
    /\s+/,
  ),
)

/** They write nothing themselves. The calls of the sub-agent that they start or wake are seen one by one. */
const DELEGATING = new Set(['subagent', 'subagent_fork', 'send_message', 'wait_agent', 'interrupt_agent'])

export function effectOf(tool: string): 'none' | 'tool' | 'command' {
  if (FILE_TOOLS.has(tool)) return 'tool'
  return READ_ONLY.has(tool) || DELEGATING.has(tool) ? 'none' : 'command'
}

/** Whether a turn that called it may have changed files. */
export const mayChangeFiles = (tool: string): boolean => !READ_ONLY.has(tool)
