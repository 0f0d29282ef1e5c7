import type { Facts } from '../../core/run/facts';
import { inStep } from '../../core/run/gate';
import { stepDocument } from '../../core/run/step-document';
import { clip, oneLine } from '../../lib/text/excerpt';
import { redact } from '../../lib/text/redact';

const SHOWN_CHARS = 1500;

/** One question, put once: a yes in chat followed by a dialog asks the user twice. */
export const howToAsk = ({ host }: Facts): string =>
  host.can.ask
    ? 'Run `pawl approve`, which shows it to them and asks. Do not ask for a yes in chat first. A typed `/pawl:approve` also counts.'
    : 'Show it, and ask them to type `/pawl:approve`.';

/** What a yes would approve, in the words that are on record and not in the agent's account of them. */
export function whatIsApproved(facts: Facts): string {
  const position = facts.position();
  if (!position?.current) return '';
  const { step, need } = position.current;
  const edited = need.approves?.find((record) => record.type === 'agreed')?.path;
  if (!edited && (need.approves || !step.gates.some(({ name }) => name === 'approval'))) return '';
  const context = { run: position.run, step, facts };
  const path = edited ?? stepDocument(context);
  const text = path ? facts.read(path) : inStep(context, 'noted').at(-1)?.text;
  const shown = clip(
    redact(text ?? '')
      .replace(/[^\P{Cc}\n]/gu, ' ')
      .trim(),
    SHOWN_CHARS,
  );
  return shown && `\n\n${path ? `${oneLine(path)}:\n` : ''}${shown}`;
}
