// Prompts that make the stub model, or the fake one, call a tool.

export const call = (tool, input) => `[call ${tool} ${JSON.stringify(input)}]`

export const inBackground = command => call('bash', { command, description: 'wait', run_in_background: true })
