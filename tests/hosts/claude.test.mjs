import { gatesSuite } from '../support/gates-suite.mjs';
import { liveEditor } from './support/live-editor.mjs';

gatesSuite(liveEditor('claude'));
