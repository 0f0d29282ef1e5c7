import { setTimeout as sleep } from 'node:timers/promises';
import { dispatchLine } from '../../../core/agents/dispatch';
import { activeRun } from '../../../core/run/facts';
import { uniqueBy } from '../../../lib/list';
import { Refusal, UsageError } from '../../../lib/problem';
import { minutesIn } from '../../../lib/text/duration';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { coordinates } from '../coordination';
import { GhUnreachable, ghIn, type Pull, readPull, readStack } from '../io/pull';
import { briefVerifier, recordVerdict } from '../io/verifier';
import { findingsData } from '../merge-rules';
import { readinessOf } from '../readiness';
import { loosenedBy, verdictText } from '../verdicts';
import { merge, subjectOf } from './merge';
import { recordSeen, statusOutcome, withNextStep } from './status';

const FAILURES_IN_A_ROW = 3;

/** Reads until there is something to do or the time is up, and returns the last reading. */
async function watchPull(read: () => Pull, intervalMs: number, timeoutMs: number): Promise<Pull> {
  const deadline = Date.now() + timeoutMs;
  for (let failures = 0; ; await sleep(Math.min(intervalMs, Math.max(0, deadline - Date.now())))) {
    try {
      const pull = read();
      if (readinessOf(pull).state !== 'waiting' || Date.now() >= deadline) return pull;
      failures = 0;
    } catch (error) {
      if (!(error instanceof GhUnreachable) || ++failures === FAILURES_IN_A_ROW || Date.now() >= deadline) throw error;
    }
  }
}

function milliseconds({ option }: Call, name: string, seconds: number): number {
  const given = option(name) ?? String(seconds);
  const value = /^[\d.]+$/.test(given) ? Number(given) * 1000 : (minutesIn(given) ?? 0) * 60_000;
  if (value > 0) return value;
  throw new UsageError(`--${name} takes seconds, or a time such as 10m.`);
}

function status({ args, flag, runtime, workspace }: Call): Outcome {
  const gh = ghIn(runtime);
  const named = (args.length > 0 ? args : [undefined]).map((selector) => readPull(gh, selector));
  const pulls = flag('stack') ? named.flatMap((pull) => readStack(gh, pull)) : named;
  return statusOutcome(
    workspace,
    uniqueBy(pulls, ({ number }) => number),
  );
}

async function watch(call: Call): Promise<Outcome> {
  const { args, flag, runtime, workspace } = call;
  const gh = ghIn(runtime);
  // The default ends inside the two minutes that a host gives a shell command.
  const [interval, timeout] = [milliseconds(call, 'interval', 20), milliseconds(call, 'timeout', 100)];
  const selector = flag('stack') ? readStack(gh, readPull(gh, args[0]))[0]?.url : args[0];
  const pull = await watchPull(() => readPull(gh, selector), interval, timeout);
  workspace.refresh();
  return statusOutcome(workspace, flag('stack') ? readStack(gh, pull) : [pull]);
}

function verify(call: Call): Outcome {
  const { context, pull, patch, verdict } = subjectOf(call);
  const name = `#${pull.number}`;
  const unproven = verdict?.pass && loosenedBy(verdict).length > 0 && !verdict.answer.proof;
  if (verdict && !unproven) {
    recordSeen(call.workspace, [pull], patch.id);
    const text = `${name} has a verdict on this patch: ${verdictText(verdict)}.`;
    return {
      code: verdict.pass ? 0 : 1,
      json: { number: pull.number, pass: verdict.pass, source: verdict.source },
      text: verdict.pass ? text : `${text} Only a changed patch gets another.\n${findingsData(verdict)}`,
    };
  }
  const subject = { name, verdictCommand: `pawl pr verdict ${pull.number}`, claim: `${pull.title}\n\n${pull.body}` };
  const dispatch = briefVerifier(call.workspace, context, subject, patch);
  recordSeen(call.workspace, [pull], patch.id);
  return { json: { number: pull.number, head: patch.head, dispatch }, text: dispatchLine(dispatch, context.facts) };
}

function signOff(call: Call): Outcome {
  const why = call.args.slice(1).join(' ').trim();
  if (!why) throw new UsageError('A sign-off has a reason: `pawl pr sign-off NUMBER "WHY"`.');
  const { context, pull, verdict } = subjectOf(call);
  const { number } = pull;
  const ask = `Ask the user to type \`/pawl:grant loosen ${number}\`.`;
  if (!coordinates(context.run)) throw new Refusal(`Only a coordinator, who wrote none of it, signs off. ${ask}`);
  if (!verdict?.pass || !verdict.answer.proof)
    throw new Refusal(`A sign-off follows a verifier's pass and proof. Run \`pawl pr verify ${number}\`.`);
  call.workspace.record([{ type: 'limit-signed', step: context.step.key, pr: number, patch: verdict.on.patch, why }]);
  return { json: { number, signed: true }, text: `Signed off. Next: \`pawl pr merge ${number}\`.` };
}

const verdict = ({ args: [number = '', ...words], workspace }: Call): Outcome =>
  recordVerdict(workspace, `#${number.replace('#', '')}`, words);

const ANYWHERE = { status, watch };
const IN_A_RUN = { verify, verdict, 'sign-off': signOff, merge };

function run(call: Call): Promise<Outcome> {
  const { workspace, args, flag } = call;
  const [name = '', action] = Object.entries({ ...ANYWHERE, ...IN_A_RUN }).find(([each]) => each === args[0]) ?? [];
  if (name in IN_A_RUN && !activeRun(workspace.facts()))
    throw new Refusal('Verdicts and merges are kept in a run, and none is open. `pawl start shipping` opens one.');
  const chosen = action ?? (flag('watch') ? watch : status);
  return withNextStep(workspace, () => chosen({ ...call, args: action ? args.slice(1) : args }));
}

export const pr: Command = {
  name: 'pr',
  effect: 'runs',
  printsStep: true,
  usage: '[watch|verify|merge|sign-off] [NUMBER|URL|BRANCH]',
  summary:
    'Say whether a pull request is ready, and what blocks it. `watch` waits for its checks, `verify` briefs a verifier, ' +
    "`merge` lands it given the user's grant and that verifier's pass, and `sign-off NUMBER WHY` accepts a looser limit.",
  options: {
    stack: 'Include the pull requests below and above it. The exit code is that of the lowest.',
    watch: 'The same as `pawl pr watch`.',
    'interval SECONDS': 'How often `watch` looks. 20 by default.',
    'timeout SECONDS': 'How long `watch` waits. 100 by default; run a longer one in the background.',
    'method METHOD': "`merge`, `squash` or `rebase`. GitHub's default for you otherwise.",
  },
  run,
};
