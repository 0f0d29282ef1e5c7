import { claudeEditor } from '../support/claude-editor.mjs';
import { gatesSuite } from '../support/gates-suite.mjs';

gatesSuite(claudeEditor);
