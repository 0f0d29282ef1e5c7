import { CLOSING_KEY } from '../../../core/run/closing-step';
import { entriesOf, isLive, type Run } from '../../../core/run/fold';
import { stepBase } from '../../../core/run/gate';
import { sourceOf } from '../../../core/run/source';
import { viewOf } from '../../../core/run/view';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import { asData } from '../../../lib/text/excerpt';
import type { Call, Command } from '../../../system/cli/command';
import { requireRepo, requireStep, stepOutcome } from '../../../system/cli/run-access';
import { baseAfterRebase, commitsSince } from '../../../system/git/changes';
import { allRunIds, setAside } from '../../../system/ledger/runs';
import type { Workspace } from '../../../system/workspace/workspace';

/** The run to take up: the one named, this session's, or the only other one here. */
function runToResume({ args: [name], option, workspace }: Call): Run {
  const repo = requireRepo(workspace);
  const facts = workspace.facts();
  const own = facts.run();
  if (own && (option('run') || (isLive(own) && !name))) return own;
  const all = [...(own && isLive(own) ? [own] : []), ...facts.otherRuns()];
  const here = all.filter(({ root }) => root === repo.root);
  const matches = name
    ? all.filter(({ id, start }) => id === name || start.source.name === name)
    : here.length > 0
      ? here
      : all;
  if (matches.length > 1)
    throw new UsageError(
      `Several runs could be meant:\n${matches.map(({ id, start }) => `\`pawl resume --run ${id}\`: ${start.source.name}`).join('\n')}`,
    );
  const run = matches[0] ?? (name ? undefined : own);
  if (run) return run;
  throw new UsageError(`There is no open run${name ? ` named ${name}` : ''}. \`pawl start\` opens one.`);
}

/** The step in flight, its base, the commits since, and what was found: enough to redo nothing. */
function whereItStopped(workspace: Workspace): { lines: string[]; json: object } {
  const facts = workspace.facts();
  const position = facts.position();
  if (!position?.current || !facts.workRepo()) return { lines: [], json: {} };
  const { run, current } = position;
  const repo = workspace.workRepo();
  const base = baseAfterRebase(repo, stepBase({ run, step: current.step, facts }).head);
  const commits = commitsSince(repo, base);
  const notes = [...entriesOf(run, 'noted'), ...entriesOf(run, 'ruling'), ...entriesOf(run, 'paused')]
    .toSorted((a, b) => a.seq - b.seq)
    .slice(-5)
    .map((entry) =>
      entry.type === 'ruling'
        ? `Ruled: ${entry.decision}`
        : entry.type === 'noted'
          ? `Noted: ${entry.text}`
          : entry.note,
    )
    .filter(Boolean);
  const closed = run.steps.filter(({ key }) => run.closed.has(key)).length;
  return {
    lines: [
      `Resumed ${run.start.source.name} in ${run.root}. Steps closed: ${closed}. ${current.step.id} began at ${base.slice(0, 7) || 'the start'}.`,
      sourceOf(run, facts).recap?.(position, facts) ??
        asData(
          [`Goal: ${run.start.goal}`, `Commits since: ${commits.join('; ') || 'none'}`, ...notes].join('\n'),
          2000,
        ),
    ],
    json: { base, commits, notes },
  };
}

export const resume: Command = {
  name: 'resume',
  effect: 'moves',
  printsStep: true,
  usage: '[PLAN|PLAYBOOK]',
  summary: 'Take up a paused run, or one from another session or editor, where it stopped.',
  options: { here: 'Move the run to this checkout and its branch.' },
  run(call) {
    const { workspace, flag } = call;
    const run = runToResume(call);
    workspace.select(run.id);
    const facts = workspace.facts();
    const stale = run.phase === 'complete' && viewOf(facts.position(), facts).state !== 'complete';
    if (!isLive(run) && !stale) throw new Refusal(`That run is ${run.phase}. \`pawl start\` opens a new one.`);
    const toTrunk =
      flag('here') &&
      facts.repo &&
      facts.checkout(facts.repo).onTrunk &&
      facts.checkout(facts.repo).branch !== run.branch;
    if (toTrunk && run.start.source.kind === 'plan') {
      throw new Refusal(
        'A plan is not moved onto the main branch. Run `git switch -c NAME`, then `pawl resume --here`.',
      );
    }
    const mine = run.phase === 'open' && facts.session !== undefined && run.session === facts.session;
    if (!mine) workspace.bind(run.id);
    if (stale) workspace.record([{ type: 'reopened', step: CLOSING_KEY }]);
    if (flag('here') && facts.repo) {
      const { branch } = facts.checkout(facts.repo);
      workspace.record([{ type: 'moved', root: facts.repo.root, ...(branch && { branch }) }]);
    }
    const { lines, json } = whereItStopped(workspace);
    const outcome = stepOutcome(workspace, { lead: lines });
    return { ...outcome, json: { ...outcome.json, ...json } };
  },
};

export const pause: Command = {
  name: 'pause',
  effect: 'moves',
  printsStep: true,
  usage: '[NOTE]',
  summary: 'Park the run. Its gates are off until it is resumed, and the note is shown then.',
  run({ args, workspace }) {
    if (workspace.facts().run()?.phase !== 'paused') {
      requireStep(workspace);
      workspace.record([{ type: 'paused', note: args.join(' ') }]);
    }
    return stepOutcome(workspace);
  },
};

export const abandon: Command = {
  name: 'abandon',
  effect: 'moves',
  printsStep: true,
  usage: '[REASON]',
  summary: 'End the run unfinished. Its ledger and the code stay as they are.',
  run({ args, option, workspace }) {
    const repo = requireRepo(workspace);
    const id = option('run');
    let run: Run | undefined;
    try {
      run = workspace.facts().run();
    } catch (error) {
      if (!id || !allRunIds(repo).includes(id)) throw error;
      setAside(repo, id);
      return {
        json: { state: 'abandoned', step: null, missing: [] },
        text: `Set aside ${id}, whose ledger cannot be read. The file is untouched.`,
      };
    }
    if (!run || !isLive(run)) throw new Refusal('No run is open. `pawl status` shows where things stand.');
    workspace.record([{ type: 'ended', state: 'abandoned', reason: args.join(' '), tree: '' }]);
    return stepOutcome(workspace);
  },
};
