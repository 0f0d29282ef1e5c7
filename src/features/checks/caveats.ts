import { join, posix } from 'node:path';
import { chosenChecks, corrections, isBySettings, type NamedCheck } from '../../core/checks/project-checks';
import { type CheckResult, isPass, resultsOf, resultsOn, standing } from '../../core/checks/results';
import type { Caveat } from '../../core/run/caveats';
import type { Facts } from '../../core/run/facts';
import { isOpen, type Run } from '../../core/run/fold';
import { fewOf, oneLine } from '../../lib/text/excerpt';
import { isExplained } from './gates/green';
import { filesOf, projectAt } from './known-checks';
import { covers } from './lines/covers';
import { jobsOfLine } from './lines/jobs';

const shown = (command: string): string => `\`${oneLine(command, 80)}\``;

/** Whether a check's scripts no longer run all that they did. More commands or more tests are no loss. */
function scriptNarrowed({ key, jobs }: NamedCheck, run: Run, facts: Facts): boolean {
  const repo = facts.workRepo();
  if (!repo || jobs.length === 0) return false;
  const then = jobs.map((job) => ({ ...job, dir: join(run.root, job.dir) }));
  return !covers(jobsOfLine(key, projectAt(run.root, facts)) ?? [], then, filesOf(repo, facts));
}

const RULES =
  /(^|\/)(\.?(eslint|stylelint|prettier)[\w.]*|biome\.jsonc?|tsconfig[\w.]*|\.?(ruff|clippy)\.toml|\.?mypy\.ini|pyrightconfig\.json|\.flake8|\.golangci\.\w+|\.rubocop\.yml)$/;

/** A quick check that failed may have been cured by an edit to its own rules or program. */
function rulesEdited({ kind, key, jobs }: NamedCheck, run: Run, facts: Facts): string[] {
  const failed =
    kind === 'quick' && resultsOf(run).findLast((each) => each.outcome === 'failed' && each.keys[0] === key);
  if (!failed || !facts.workRepo()) return [];
  const programs = jobs.map(({ dir, words }) =>
    posix.join(dir, (/^(node|python|(ba)?sh|tsx)$/.test(words[0] ?? '') ? words[1] : words[0]) ?? ''),
  );
  const edited = facts.probe
    .change({ head: run.start.base.head, tree: failed.tree, dirty: {} })
    .files.flatMap(({ path }) => (RULES.test(path) || programs.includes(path) ? path : []));
  return edited[0] ? [`${fewOf(edited)} changed after ${shown(key)} failed.`] : [];
}

function changes(run: Run, facts: Facts, results: readonly CheckResult[]): string[] {
  const corrected = corrections(run, facts);
  return [
    ...corrected
      .filter(isBySettings)
      .map(
        ({ was, now }) =>
          `The settings changed ${was ? shown(was.key) : 'the test check'} to ${now ? shown(now.key) : 'nothing'} with no approval.`,
      ),
    ...chosenChecks(run).flatMap(
      (check) =>
        check.narrowed ??
        (scriptNarrowed(check, run, facts) ? `The script behind ${shown(check.key)} was changed during the run.` : []),
    ),
    ...chosenChecks(run).flatMap((check) => rulesEdited(check, run, facts)),
    ...results.flatMap(({ narrowedBy, command }) =>
      narrowedBy ? `${narrowedBy} made ${shown(command)} leave tests out.` : [],
    ),
  ];
}

/** What the results on the last code that was checked leave open. */
export function checkCaveats(run: Run, facts: Facts): Caveat[] {
  const all = resultsOn(run, resultsOf(run).at(-1)?.tree ?? '');
  const results = standing(all);
  const passes = results.filter(isPass);
  const old = passes.flatMap(({ outcome, old, command }) =>
    outcome === 'failed-before' ? (old?.length ? old : shown(command)) : [],
  );
  const flaky = all.flatMap((result) => result.flaky ?? []);
  const tests = passes.filter(({ kind }) => kind === 'test');
  const testsToCome = isOpen(run) && chosenChecks(run).some(({ kind }) => kind === 'test');
  // With no tests to go by, whatever else passed is all the evidence that there is.
  const uncounted = (tests.length > 0 || testsToCome ? tests : passes.filter(({ kind }) => kind !== 'quick')).filter(
    ({ keys: [key = ''] }) => !all.some((each) => each.tests && each.keys.includes(key)),
  );
  const excused = results.filter((result) => result.outcome === 'failed' && isExplained(run, result));
  const caveat = (code: Caveat['code'], items: readonly string[], text: string): Caveat[] =>
    items.length > 0 ? [{ code, text: text.replace('%', () => fewOf([...new Set(items)])) }] : [];
  return [
    ...caveat('old-failures', old, '% failed before the change too.'),
    ...caveat('flaky', flaky, 'Failed and then passed on the same code: %.'),
    ...caveat(
      'exit-code-only',
      uncounted.map(({ command }) => shown(command)),
      'Only the exit code of % is known, not whether any test ran.',
    ),
    ...caveat(
      'check-changed',
      excused.map(({ command }) => shown(command)),
      '% fails on this code, and the agent noted that it is no check.',
    ),
    ...changes(run, facts, results).map((text): Caveat => ({ code: 'check-changed', text })),
  ];
}
