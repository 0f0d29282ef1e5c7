import { resolve } from 'node:path';
import { dispatchLine } from '../../../core/agents/dispatch';
import type { StepContext } from '../../../core/run/gate';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import { minutesIn } from '../../../lib/text/duration';
import { oneLine } from '../../../lib/text/excerpt';
import { shellWord } from '../../../lib/text/quote';
import type { Call, Outcome } from '../../../system/cli/command';
import { requireRepo } from '../../../system/cli/run-access';
import { readText, replaceFile } from '../../../system/files';
import { briefedAgent } from '../../pull-requests/coordination';
import { findingsData } from '../../pull-requests/merge-rules';
import { patchVerdicts } from '../../pull-requests/verdicts';
import { addWorktree } from '../../worktrees/io/create';
import { briefDocument, FIELDS, gapsIn, onlyBrief, readBrief } from '../brief';
import { branchTips, verdictAt } from '../io/unit-state';
import { whyNotSent } from '../spawn';
import { briefPathOf, type Unit, unitName, unitsOf } from '../units';
import { type Action, namedUnit } from './action';

/** Writes the brief afresh, with whatever the last verifier found, and gives the dispatch. */
function handOut(
  { workspace }: Call,
  { run, facts }: StepContext,
  unit: Pick<Unit, 'name' | 'branch' | 'brief'>,
): Outcome {
  const { name, branch, brief } = unit;
  const repo = facts.workRepo() ?? requireRepo(workspace);
  const { root } = addWorktree(repo, branch, facts).made;
  const failed = verdictAt(patchVerdicts(run), branchTips(repo).get(branch)?.head);
  const where = [
    `Work only in \`${shellWord(root)}\`, and commit on ${branch}. Read its log first: an earlier owner may have begun. Install what the project needs there.`,
    ...(failed?.pass === false ? [`A verifier failed its last commit. Fix this:\n${findingsData(failed)}`] : []),
  ];
  const path = briefPathOf(run, name, facts);
  replaceFile(path, briefDocument(name, brief, where.join('\n\n')));
  const dispatch = briefedAgent('implementer', `unit ${name}`, path, run, facts);
  return { json: { name, branch, worktree: root, dispatch }, text: dispatchLine(dispatch, facts), verbatim: true };
}

function fileBrief(path: string | undefined, cwd: string): ReturnType<typeof readBrief> {
  const text = path === undefined ? '' : readText(resolve(cwd, path));
  if (text === undefined) throw new UsageError(`There is no file ${path}.`);
  return readBrief(text);
}

export const add: Action = (call, context) => {
  const { run, step, facts } = context;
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
  const from = known?.from ?? facts.snapshot().head;
  call.workspace.record([
    { type: 'unit', step: step.key, name, branch, from, minutes: minutesIn(brief.time ?? '') ?? 0, brief },
  ]);
  return outcome;
};

export const send: Action = (call, context) => {
  const unit = namedUnit(call, context);
  const refusal = whyNotSent(unit);
  if (refusal) throw new Refusal(refusal);
  return handOut(call, context, unit);
};
