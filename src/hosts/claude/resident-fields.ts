/** The payload's fields that the resident process is sent. The host turns each into a string, with JSON for these. */
export const JSON_FIELDS = ['tool_input', 'tool_response', 'stop_hook_active', 'background_tasks', 'is_interrupt'];

const COMMON = ['hook_event_name', 'session_id', 'cwd', 'agent_id', 'agent_type'];
const TOOL = [...COMMON, 'tool_name', 'tool_input'];

export const RESIDENT_FIELDS = {
  UserPromptSubmit: [...COMMON, 'prompt', 'permission_mode'],
  PreToolUse: TOOL,
  PostToolUse: [...TOOL, 'tool_response'],
  PostToolUseFailure: [...TOOL, 'error', 'is_interrupt'],
  Stop: [...COMMON, 'stop_hook_active', 'background_tasks', 'last_assistant_message'],
};
