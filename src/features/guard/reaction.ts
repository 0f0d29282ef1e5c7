import { type Decision, reaction } from '../../core/events/reaction';
import type { RunRecord } from '../../core/ledger/schema';
import { activeRun, nobodyThere } from '../../core/run/facts';
import { entriesOf, openStepKey, type Run } from '../../core/run/fold';
import { unique } from '../../lib/list';
import { orElse } from '../../lib/problem';
import { explain, permissionFor, type Risk } from './risk';

const MAX_RECORDS = 20;

const grantLine = ({ action, target }: Risk): string => `/pawl:grant ${action} ${target}`;

function parked(run: Run, risks: readonly Risk[]): RunRecord[] {
  const asked = new Set(entriesOf(run, 'parked').map(({ question }) => question));
  return unique(risks.map(({ command }) => command))
    .slice(0, MAX_RECORDS)
    .flatMap((command): RunRecord[] => {
      const own = risks.filter((risk) => risk.command === command).slice(0, MAX_RECORDS);
      const question = `May \`${command}\` run? It ${own[0]?.does}.`;
      const options = [`Allow it: ${unique(own.map(grantLine)).join(', then ')}`, 'Run it yourself', 'Leave it'];
      return asked.has(question)
        ? []
        : [{ type: 'parked', step: openStepKey(run), question, options, fallback: 'Leave it' }];
    });
}

function refusal(run: Run | undefined, risks: readonly Risk[]): Decision {
  const next = run
    ? 'Nobody is there to ask, so it is refused and parked for the user. Do not reach the same end another way. Go on with `pawl next`.'
    : 'Nobody is there to ask, so it is refused. Take the safer way, or leave the command for the user in your last message.';
  return {
    permission: 'deny',
    reason: `${explain(risks)}\n${next}`,
    notice: `Pawl refused${run ? ' and parked' : ''} \`${risks[0]?.command}\`.`,
    run: run ? parked(run, risks) : [],
  };
}

/** It asks or refuses, and never allows: the host's own permissions still apply to whatever it is silent on. */
export const guard = reaction('record', ['before-shell'], ({ command }, facts) => {
  const risks = facts.probe.risksIn(command);
  if (risks.length === 0) return undefined;
  const run = orElse(() => activeRun(facts), undefined);
  const judged = risks.map((risk) => ({ risk, via: run && permissionFor(run, risk) }));
  const open = judged.flatMap(({ risk, via }) => (via ? [] : [risk]));
  if (open.length > 0 && orElse(() => nobodyThere(facts), !orElse(facts.attended, true))) return refusal(run, open);
  const uses = judged.flatMap(({ risk: { action, target, command }, via }): RunRecord[] =>
    run && via ? [{ type: 'permitted', step: openStepKey(run), action, target, command, via }] : [],
  );
  if (open.length === 0) return { run: uses };
  // A grant belongs to a run.
  const grants = unique(open.map((risk) => `\`${grantLine(risk)}\``))
    .slice(0, 3)
    .join(', then ');
  const ifNotAsked = `Take the safer way, or ask the user to run it${run ? ` or to type ${grants}` : ''}.`;
  return { run: uses, permission: 'ask', reason: explain(open), ifNotAsked };
});
