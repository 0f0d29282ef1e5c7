import { gatesSuite } from '../support/gates-suite.mjs';
import { journey } from './support/journey.mjs';
import { liveEditor } from './support/live-editor.mjs';
import { headless, installing } from './support/set-up.mjs';

installing('gemini', {
  file: '.gemini/settings.json',
  settings: '{\n  // Mine\n  "ui": { "theme": "Default" }\n}\n',
  edited: false,
});
journey('gemini');
gatesSuite(liveEditor('gemini'));
headless('gemini');
