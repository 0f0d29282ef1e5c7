import { lookUp } from '../../../core/content/catalog';
import { reaction } from '../../../core/events/reaction';
import { clip } from '../../../lib/text/excerpt';

const PROMPT_CHARS = 2000;

export const recordPrompt = reaction('open', ['prompt'], ({ human, text }) =>
  human ? { session: [{ type: 'prompted', text: clip(text, PROMPT_CHARS) }] } : undefined,
);

export const recordSkill = reaction('record', ['skill'], ({ name }, facts) => ({
  session: [{ type: 'read', name: lookUp(facts.probe.catalog().entries, name)?.name ?? name }],
}));
