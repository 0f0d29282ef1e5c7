import type { Verdict } from '../../../core/agents/fold';
import { short } from '../../../core/report/group';
import { entriesOf, isLive, type Run } from '../../../core/run/fold';
import { CLOSING_KEY, stepBase } from '../../../core/run/gate';
import { sourceOf } from '../../../core/run/source';
import { stepList, viewOf } from '../../../core/run/view';
import { compact } from '../../../lib/list';
import { Refusal, UsageError } from '../../../lib/problem';
import { asData } from '../../../lib/text/excerpt';
import type { Call, Command } from '../../../system/cli/command';
import { requireRepo, requireStep, stepOutcome } from '../../../system/cli/run-access';
import { baseAfterRebase, commitsSince } from '../../../system/git/changes';
import { allRunIds, setAside } from '../../../system/ledger/runs';
import type { Workspace } from '../../../system/workspace/workspace';
import { statusBarLine, statusText } from '../status';

export const next: Command = {
  name: 'next',
  effect: 'reads',
  printsStep: true,
  usage: '',
  summary: 'Print the current step and what it still needs.',
  run: ({ workspace }) => stepOutcome(workspace),
};

export const status: Command = {
  name: 'status',
  effect: 'reads',
  printsStep: true,
  usage: '',
  summary: "Print the run's state, every step, and what the current one needs.",
  options: { line: "Print one line for the editor's status bar, or nothing where there is no run." },
  run({ workspace, flag }) {
    if (flag('line')) {
      const line = statusBarLine(workspace.facts());
      return { json: { line }, text: line };
    }
    const outcome = stepOutcome(workspace);
    const run = workspace.facts().run();
    if (!run) return outcome;
    const ids = new Map(run.steps.map(({ key, id }) => [key, id]));
    const shown = ({ step, review, pass, source }: Verdict) => ({ step: ids.get(step), review, pass, source });
    const verdicts = run.verdicts.map(shown);
    return { json: { ...outcome.json, steps: stepList(run), verdicts }, text: statusText(workspace.facts()) };
  },
};

/** The run to take up: the one named, this session's, or the only other one here. */
function runToResume({ args: [name], option, workspace }: Call): Run {
  const repo = requireRepo(workspace);
  const facts = workspace.facts();
  const own = facts.run();
  if (own && (option('run') || (isLive(own) && !name))) return own;
  const all = [...(own && isLive(own) ? [own] : []), ...facts.otherRuns()];
  const here = all.filter(({ root }) => root === repo.root);
  const nearest = here.length > 0 ? here : all;
  const matches = name ? all.filter(({ id, start }) => id === name || start.source.name === name) : nearest;
  if (matches.length > 1)
    throw new UsageError(
      `Several runs could be meant:\n${matches.map(({ id, start }) => `\`pawl resume --run ${id}\`: ${start.source.name}`).join('\n')}`,
    );
  const run = matches[0] ?? (name ? undefined : own);
  if (run) return run;
  throw new UsageError(`There is no open run${name ? ` named ${name}` : ''}. \`pawl start\` opens one.`);
}

/** The step in flight, its base, the commits since, and what was found: enough to redo nothing. */
function whereItStopped(workspace: Workspace): { lead: string[]; json: object } {
  const facts = workspace.facts();
  const [position, repo] = [facts.position(), facts.workRepo()];
  if (!position?.current || !repo) return { lead: [], json: {} };
  const { run, current } = position;
  const base = baseAfterRebase(repo, stepBase({ run, step: current.step, facts }).head);
  const commits = commitsSince(repo, base);
  const said = [
    ...entriesOf(run, 'noted').map(({ seq, text }) => ({ seq, line: `Noted: ${text}` })),
    ...entriesOf(run, 'ruling').map(({ seq, decision }) => ({ seq, line: `Ruled: ${decision}` })),
    ...entriesOf(run, 'paused').map(({ seq, note }) => ({ seq, line: note })),
  ].sort((a, b) => a.seq - b.seq);
  const notes = compact(said.slice(-5).map(({ line }) => line));
  const closed = run.steps.filter(({ key }) => run.closed.has(key)).length;
  const recap = [`Goal: ${run.start.goal}`, `Commits since: ${commits.join('; ') || 'none'}`, ...notes].join('\n');
  const lead = [
    `Resumed ${run.start.source.name} in ${run.root}. Steps closed: ${closed}. ${current.step.id} began at ${short(base) || 'the start'}.`,
    sourceOf(run, facts).recap?.(position, facts) ?? asData(recap, 2000),
  ];
  return { lead, json: { base, commits, notes } };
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
    const repo = requireRepo(workspace);
    const { branch, onTrunk } = facts.checkout(repo);
    if (flag('here') && onTrunk && branch !== run.branch && run.start.source.kind === 'plan')
      throw new Refusal(
        'A plan is not moved onto the main branch. Run `git switch -c NAME`, then `pawl resume --here`.',
      );
    const mine = run.phase === 'open' && facts.session !== undefined && run.session === facts.session;
    if (!mine) workspace.bind(run.id);
    if (stale) workspace.record([{ type: 'reopened', step: CLOSING_KEY }]);
    if (flag('here')) workspace.record([{ type: 'moved', root: repo.root, branch }]);
    const { lead, json } = whereItStopped(workspace);
    const outcome = stepOutcome(workspace, { lead });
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
      const text = `Set aside ${id}, whose ledger cannot be read. The file is untouched.`;
      return { json: { state: 'abandoned', step: null, missing: [] }, text };
    }
    if (!run || !isLive(run)) throw new Refusal('No run is open. `pawl status` shows where things stand.');
    workspace.record([{ type: 'ended', state: 'abandoned', reason: args.join(' '), tree: '' }]);
    return stepOutcome(workspace);
  },
};
