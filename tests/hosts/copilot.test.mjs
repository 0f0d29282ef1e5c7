import { gatesSuite } from '../support/gates-suite.mjs';
import { journey } from './support/journey.mjs';
import { liveEditor } from './support/live-editor.mjs';
import { headless, installing } from './support/set-up.mjs';

installing('copilot', {
  file: '.copilot/settings.json',
  settings: '{\n  // Mine\n  "theme": "dark"\n}\n',
  edited: true,
});
journey('copilot');
gatesSuite(liveEditor('copilot'));
headless('copilot');
