import { describe } from 'vitest';
import { BUILDS, cursorEditor } from '../support/cursor-editor.mjs';
import { gatesSuite } from '../support/gates-suite.mjs';

describe('where Cursor shows a summary', () => gatesSuite(cursorEditor));

describe('where Cursor sends no subagent events, and a failed command as postToolUse', () =>
  gatesSuite((project) => cursorEditor(project, { sends: BUILDS['without subagent events'], streamed: false })));
