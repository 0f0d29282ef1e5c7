import { gatesSuite } from '../support/gates-suite.mjs';
import { journey } from './support/journey.mjs';
import { liveEditor } from './support/live-editor.mjs';
import { headless, installing } from './support/set-up.mjs';

installing('opencode', {
  file: '.config/opencode/opencode.jsonc',
  settings: '{\n  // Mine\n  "autoupdate": false\n}\n',
  edited: false,
});
journey('opencode');
gatesSuite(liveEditor('opencode'));
headless('opencode');
