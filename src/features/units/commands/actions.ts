import { resolve } from 'node:path';
import { dispatchLine } from '../../../core/agents/dispatch';
import type { Repo } from '../../../core/run/code';
import type { StepContext } from '../../../core/run/gate';
import { Refusal, UsageError } from '../../../lib/problem';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import { didYouMean } from '../../../lib/text/nearest';
import { shellWord } from '../../../lib/text/quote';
import type { Call, Outcome } from '../../../system/cli/command';
import { requireRepo } from '../../../system/cli/run-access';
import { readText, replaceFile } from '../../../system/files';
import { isAncestor } from '../../../system/git/changes';
import { tryGit } from '../../../system/git/git';
import { listWorktrees, uncommittedPaths } from '../../../system/git/worktrees';
import { briefedAgent } from '../../pull-requests/coordination';
import { briefVerifier, patchBetween } from '../../pull-requests/io/verifier';
import { findingsData, verdictFor } from '../../pull-requests/merge-rules';
import { decisive, type PatchVerdict, patchVerdicts, verdictText } from '../../pull-requests/verdicts';
import { addWorktree } from '../../worktrees/io/create';
import { briefDocument, FIELDS, gapsIn, onlyBrief, readBrief } from '../brief';
import { whyNotSent } from '../spawn';
import { type Briefed, briefPathOf, hasResult, type Unit, unitName, unitRecord, unitsOf } from '../units';

export type Action = (call: Call, context: StepContext) => Outcome;

export function namedUnit({ args: [given = ''] }: Call, { run }: StepContext): Unit {
  const units = unitsOf(run);
  const unit = units.find(({ name }) => name === unitName(given));
  if (unit) return unit;
  const names = units.map(({ name }) => name);
  throw new UsageError(`There is no unit "${oneLine(given)}".${didYouMean(given, names)} \`pawl unit\` lists them.`);
}

export const rest = ({ args }: Call, from = 1): string => args.slice(from).join(' ').trim();

/** Where each unit's branch stands, from one call to git. */
export function branchTips(repo: Repo): Map<string, { head: string; at: number }> {
  const format = '--format=%(refname:lstrip=2) %(objectname) %(committerdate:unix)';
  const { out } = tryGit(repo.root, ['for-each-ref', format, 'refs/heads']);
  const rows = out.split('\n').map((line) => line.split(' '));
  return new Map(rows.map(([name = '', head = '', at]) => [name, { head, at: Number(at) * 1000 }]));
}

export const verdictAt = (verdicts: readonly PatchVerdict[], head: string | undefined): PatchVerdict | undefined =>
  decisive(verdicts.filter(({ on }) => on.head === head));

/** Writes the brief afresh, with whatever the last verifier found, and gives the dispatch. */
function handOut({ workspace }: Call, { run, facts }: StepContext, { name, branch, brief }: Briefed): Outcome {
  const repo = facts.workRepo() ?? requireRepo(workspace);
  const { root } = addWorktree(repo, branch, facts).made;
  const failed = verdictAt(patchVerdicts(run), branchTips(repo).get(branch)?.head);
  const where = `Work only in \`${shellWord(root)}\`, and commit on ${branch}. Read its log first: an earlier owner may have begun. Install what the project needs there.`;
  const fix = failed?.pass === false ? `\n\nA verifier failed its last commit. Fix this:\n${findingsData(failed)}` : '';
  const path = briefPathOf(run, name, facts);
  replaceFile(path, briefDocument(name, brief, where + fix));
  const dispatch = briefedAgent('implementer', `unit ${name}`, path, run, facts);
  return { json: { name, branch, worktree: root, dispatch }, text: dispatchLine(dispatch, facts), verbatim: true };
}

function fileBrief(path: string | undefined, cwd: string): ReturnType<typeof readBrief> {
  const text = path === undefined ? '' : readText(resolve(cwd, path));
  if (text === undefined) throw new UsageError(`There is no file ${path}.`);
  return readBrief(text);
}

export const add: Action = (call, context) => {
  const { run, facts } = context;
  const inFile = fileBrief(call.option('from'), facts.cwd);
  const name = unitName(call.args.join(' ') || (inFile.unit ?? ''));
  if (!name)
    throw new UsageError('Name the unit: `pawl unit add NAME --from BRIEF.md`. `pawl unit --help` lists its parts.');
  const known = unitsOf(run).find((unit) => unit.name === name);
  const refusal = known && whyNotSent(known);
  if (refusal) throw new Refusal(refusal);
  const given = FIELDS.flatMap((field) =>
    call.option(field) === undefined ? [] : [[field, call.options(field).join('\n').trim()]],
  );
  const brief = onlyBrief({ ...known?.brief, ...inFile, ...Object.fromEntries(given) });
  const gaps = gapsIn(brief);
  if (gaps.length > 0)
    throw new Refusal(`Not added. The brief lacks: ${gaps.join(', ')}. \`pawl unit --help\` names the options.`);
  const branch = call.option('branch') ?? inFile.branch ?? known?.branch ?? `unit/${name}`;
  const holder = unitsOf(run).find((unit) => unit.branch === branch && unit.name !== name && !unit.closed);
  if (holder || branch === run.branch)
    throw new Refusal(`${oneLine(branch)} already has a writer. Name another with \`--branch\`.`);
  const outcome = handOut(call, context, { name, branch, brief });
  call.workspace.record([unitRecord({ name, branch, brief }, run, facts)]);
  return outcome;
};

export const send: Action = (call, context) => {
  const unit = namedUnit(call, context);
  const refusal = whyNotSent(unit);
  if (refusal) throw new Refusal(refusal);
  return handOut(call, context, unit);
};

/** A unit's committed work and the verdict on it. There is no head where it has made no commit. */
function workOf({ workspace }: Call, { run, facts }: StepContext, { name, branch, from }: Unit) {
  const repo = facts.workRepo() ?? requireRepo(workspace);
  const tree = listWorktrees(repo).find((each) => each.branch === branch && !each.prunable);
  const tip = branchTips(repo).get(branch)?.head;
  const head = tip === from ? undefined : tip;
  const loose = tree && !head ? uncommittedPaths(tree.root) : [];
  const way = `\`pawl unit send ${name}\` to have it finished.`;
  if (loose.length > 0) throw new Refusal(`${name} has committed nothing, and left ${fewOf(loose)}. ${way}`);
  if (!head) return {};
  const exact = verdictAt(patchVerdicts(run), head);
  if (exact) return { head, verdict: exact };
  const patch = patchBetween(repo, run.branch ?? 'HEAD', isAncestor(repo, head, 'HEAD') ? from : 'HEAD', head);
  return { head, patch, verdict: verdictFor(run, patch) };
}

export const verify: Action = (call, context) => {
  const unit = namedUnit(call, context);
  const { name, brief, branch } = unit;
  const { patch, verdict } = workOf(call, context, unit);
  if (verdict) {
    const { pass } = verdict;
    const text = `${name} has a verdict on this patch: ${verdictText(verdict)}. Next: \`pawl unit ${pass ? 'done' : 'send'} ${name}\`.`;
    return { code: pass ? 0 : 1, json: { name, pass }, text };
  }
  const way = `If the unit needed none, \`pawl unit done ${name}\`.`;
  if (!patch) throw new Refusal(`There is no commit on ${branch} to verify. ${way}`);
  const subject = { name, verdictCommand: `pawl unit verdict ${name}`, claim: briefDocument(name, brief, '') };
  const dispatch = briefVerifier(call.workspace, context, subject, patch);
  return { json: { name, head: patch.head, dispatch }, text: dispatchLine(dispatch, context.facts), verbatim: true };
};

function close(call: Call, context: StepContext, how: 'done' | 'dropped', note: string): Outcome {
  const { name, closed } = namedUnit(call, context);
  if (closed?.how === 'done') throw new Refusal(`${name} is done already. \`pawl unit\` lists the open ones.`);
  call.workspace.record([{ type: 'unit-closed', step: context.step.key, name, how, note }]);
  return { json: { name, state: how }, text: `${name} is ${how}.` };
}

export const done: Action = (call, context) => {
  const unit = namedUnit(call, context);
  const { name, state } = unit;
  const { head, verdict } = workOf(call, context, unit);
  if (head && !verdict)
    throw new Refusal(`Nobody but its owner has passed ${head.slice(0, 7)}. Run \`pawl unit verify ${name}\`.`);
  if (verdict?.pass === false)
    throw new Refusal(`Its verifier failed this patch. \`pawl unit send ${name}\` hands out the findings.`);
  const delivered = context.facts.host.can.showAgentResults ? hasResult(unit) : rest(call);
  const ways = `Wait, \`pawl unit done ${name} "RESULT"\` once it has one, or \`pawl unit drop ${name} "REASON"\`.`;
  if (!head && !delivered) throw new Refusal(`${name} is ${state}, with no commit and no result. ${ways}`);
  return close(call, context, 'done', rest(call) || (head ? `at ${head.slice(0, 7)}` : 'no commits'));
};

export const drop: Action = (call, context) => {
  if (!rest(call)) throw new UsageError('Say why: `pawl unit drop NAME "REASON"`.');
  return close(call, context, 'dropped', rest(call));
};
