import { gatesSuite } from '../support/gates-suite.mjs';
import { journey } from './support/journey.mjs';
import { liveEditor } from './support/live-editor.mjs';
import { headless, installing } from './support/set-up.mjs';

installing('codex', { file: '.codex/config.toml', settings: '# Mine\nmodel = "gpt-5" # for now\n', edited: true });
journey('codex');
gatesSuite(liveEditor('codex'));
headless('codex');
