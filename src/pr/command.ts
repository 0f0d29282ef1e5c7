import type { Call, Outcome } from '../cli/command';
import { requireRepo, requireStep } from '../cli/run-access';
import { dispatchLine } from '../orchestrate/prompts';
import { coordinates } from '../orchestrate/units';
import { Refusal, UsageError } from '../problem/errors';
import { activeRun } from '../run/facts';
import { minutesIn } from '../text/duration';
import { shellWord } from '../text/quote';
import { ghIn } from './gh';
import { findingsData, mergeGaps, verdictFor } from './merge-rules';
import { patchOfPull } from './patch';
import { linksAbove, type Pull, readPull, readStack } from './pull';
import { recordVerdict } from './reported-verdict';
import { recordSight, statusOutcome, withNextStep } from './status';
import { loosenedBy, verdictText } from './verdicts';
import { briefVerifier } from './verifier-brief';
import { watchPull } from './watch';

const METHODS = ['merge', 'squash', 'rebase'];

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
  return statusOutcome(workspace, [...new Map(pulls.map((pull) => [pull.number, pull])).values()]);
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

/** The open pull request that a command names, with its patch and the verdict on that. */
function subjectOf({ args: [selector], runtime, workspace }: Call, read?: Pull) {
  const context = requireStep(workspace);
  const pull = read ?? readPull(ghIn(runtime), selector);
  if (pull.state !== 'OPEN') throw new Refusal(`#${pull.number} is ${pull.state.toLowerCase()}.`);
  const patch = patchOfPull(requireRepo(workspace), pull);
  const verdict = verdictFor(context.run, patch);
  return { context, pull, patch, verdict };
}

function verify(call: Call): Outcome {
  const { context, pull, patch, verdict } = subjectOf(call);
  const name = `#${pull.number}`;
  const unproven = verdict?.pass && loosenedBy(verdict).length > 0 && !verdict.answer.proof;
  if (verdict && !unproven) {
    recordSight(call.workspace, [pull], patch.id);
    const text = `${name} has a verdict on this patch: ${verdictText(verdict)}.`;
    return {
      code: verdict.pass ? 0 : 1,
      json: { number: pull.number, pass: verdict.pass, source: verdict.source },
      text: verdict.pass ? text : `${text} Only a changed patch gets another.\n${findingsData(verdict)}`,
    };
  }
  const subject = { name, verdictCommand: `pawl pr verdict ${pull.number}`, claim: `${pull.title}\n\n${pull.body}` };
  const dispatch = briefVerifier(call.workspace, context, subject, patch);
  recordSight(call.workspace, [pull], patch.id);
  return { json: { number: pull.number, head: patch.head, dispatch }, text: dispatchLine(dispatch, context.facts) };
}

function signOff(call: Call): Outcome {
  const why = call.args.slice(1).join(' ').trim();
  if (!why) throw new UsageError('A sign-off has a reason: `pawl pr sign-off NUMBER "WHY"`.');
  const { context, pull, verdict } = subjectOf(call);
  if (!coordinates(context.run))
    throw new Refusal(
      `Only a coordinator, who wrote none of it, signs off. Ask the user to type \`/pawl:grant loosen ${pull.number}\`.`,
    );
  if (!verdict?.pass || !verdict.answer.proof)
    throw new Refusal(`A sign-off follows a verifier's pass and proof. Run \`pawl pr verify ${pull.number}\`.`);
  call.workspace.record([
    { type: 'limit-signed', step: context.step.key, pr: pull.number, patch: verdict.on.patch, why },
  ]);
  return { json: { number: pull.number, signed: true }, text: `Signed off. Next: \`pawl pr merge ${pull.number}\`.` };
}

function merge(call: Call): Outcome {
  const { args, option, runtime, workspace } = call;
  const method = option('method')?.toLowerCase();
  if (method && !METHODS.includes(method)) throw new UsageError(`--method is one of ${METHODS.join(', ')}.`);
  if (args.length > 1) throw new UsageError('Merge one pull request at a time, the lowest first.');
  const gh = ghIn(runtime);
  const found = readPull(gh, args[0]);
  if (found.state === 'MERGED') return statusOutcome(workspace, [found]);
  const { context, pull, patch, verdict } = subjectOf(call, found);
  const { number, url } = pull;
  const missing = mergeGaps(context.run, pull, verdict);
  if (missing.length > 0 || !verdict) {
    recordSight(workspace, [pull], patch.id);
    return {
      code: 1,
      json: { number, merged: false, missing },
      text: [`#${number} was not merged.`, ...missing].join('\n'),
    };
  }
  // Read first: GitHub moves these to another base if the merge deletes the branch.
  const above = linksAbove(gh, pull);
  // GitHub refuses if the head has moved since it was judged here.
  gh(['pr', 'merge', url, `--${method ?? pull.mergeMethod}`, '--match-head-commit', patch.head]);
  const after = readPull(gh, url);
  const commit = after.mergeCommit?.oid ?? '';
  const merged = after.state === 'MERGED';
  if (merged)
    workspace.record([
      { type: 'pr-merged', step: context.step.key, pr: number, head: patch.head, commit, verifier: verdict.by },
    ]);
  recordSight(workspace, [after], patch.id);
  if (!merged) {
    const text = `GitHub took the request, and #${number} is not merged yet: it may be in a merge queue. Read it back with \`pawl pr ${number}\`.`;
    return { code: 1, json: { number, merged, missing: [text] }, text };
  }
  const next = above.map(
    (link) =>
      `Next: \`gh pr edit ${link.number} --base ${shellWord(pull.baseRefName)}\`, then \`pawl pr watch ${link.number}\`.`,
  );
  return {
    json: { number, merged, commit },
    text: [`Merged #${number} as ${commit.slice(0, 7)}.`, ...next].join('\n'),
  };
}

const verdict = ({ args: [number = '', ...words], workspace }: Call): Outcome =>
  recordVerdict(workspace, `#${number.replace('#', '')}`, words);

const ANYWHERE = { status, watch };
const IN_A_RUN = { verify, verdict, 'sign-off': signOff, merge };

export function pr(call: Call): Promise<Outcome> {
  const { workspace, args, flag } = call;
  const [name = '', action] = Object.entries({ ...ANYWHERE, ...IN_A_RUN }).find(([each]) => each === args[0]) ?? [];
  if (name in IN_A_RUN && !activeRun(workspace.facts()))
    throw new Refusal('Verdicts and merges are kept in a run, and none is open. `pawl start shipping` opens one.');
  const chosen = action ?? (flag('watch') ? watch : status);
  return withNextStep(workspace, () => chosen({ ...call, args: action ? args.slice(1) : args }));
}
