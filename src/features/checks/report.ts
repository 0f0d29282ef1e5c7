import { posix } from 'node:path';
import { chosenChecks, corrections, isBySettings, type NamedCheck } from '../../core/checks/project-checks';
import { isPass, lastResults, outcomeText, ownKey, resultsOf, resultText, standing } from '../../core/checks/results';
import { type Describers, group, type Section, short } from '../../core/report/group';
import type { Caveat } from '../../core/run/ending';
import type { Facts } from '../../core/run/facts';
import { isOpen, type Run } from '../../core/run/fold';
import { unique } from '../../lib/list';
import { fewOf, oneLine } from '../../lib/text/excerpt';
import { redact } from '../../lib/text/redact';
import { isExplained } from './gates/green';
import { covers } from './lines/covers';
import { jobsOf, storedJobs } from './lines/jobs';

const shown = (command: string): string => `\`${oneLine(command, 80)}\``;

/** Whether a check's scripts no longer run all that they did. More commands or more tests are no loss. */
function scriptNarrowed(check: NamedCheck, { root }: Run, facts: Facts): string[] {
  if (check.narrowed || check.jobs.length === 0) return [];
  const isWhole = covers(jobsOf(check.key, root, facts), storedJobs([check], root), facts);
  return isWhole ? [] : [`The script behind ${shown(check.key)} was changed during the run.`];
}

const RULES =
  /(^|\/)(\.?(eslint|stylelint|prettier)[\w.]*|biome\.jsonc?|tsconfig[\w.]*|\.?(ruff|clippy)\.toml|\.?mypy\.ini|pyrightconfig\.json|\.flake8|\.golangci\.\w+|\.rubocop\.yml)$/;

/** A quick check that failed may have been cured by an edit to its own rules or program. */
function rulesEdited({ kind, key, jobs }: NamedCheck, run: Run, facts: Facts): string[] {
  const failed =
    kind === 'quick' && resultsOf(run).findLast((each) => each.outcome === 'failed' && each.keys[0] === key);
  if (!failed) return [];
  const programs = jobs.map(({ dir, words }) =>
    posix.join(dir, (/^(node|python|(ba)?sh|tsx)$/.test(words[0] ?? '') ? words[1] : words[0]) ?? ''),
  );
  const edited = facts.probe
    .change({ head: run.start.base.head, tree: failed.tree, dirty: {} })
    .files.flatMap(({ path }) => (RULES.test(path) || programs.includes(path) ? path : []));
  return edited[0] ? [`${fewOf(edited)} changed after ${shown(key)} failed.`] : [];
}

const checkChanged = (text: string): Caveat => ({ code: 'check-changed', text });

/** How the settings and files have come to check less than the run began with. */
export function changedChecks(run: Run, facts: Facts): Caveat[] {
  const bySettings = corrections(run, facts).filter(isBySettings);
  return [
    ...bySettings.map(
      ({ was, now }) =>
        `The settings changed ${was ? shown(was.key) : 'the test check'} to ${now ? shown(now.key) : 'nothing'} with no approval.`,
    ),
    ...chosenChecks(run).flatMap((check) => [...scriptNarrowed(check, run, facts), ...rulesEdited(check, run, facts)]),
  ].map(checkChanged);
}

/** What the results on the last code that was checked leave open. */
export function checkCaveats(run: Run): Caveat[] {
  const all = lastResults(run);
  const results = standing(all);
  const passes = results.filter(isPass);
  const flaky = all.flatMap((result) => result.flaky ?? []);
  const old = passes
    .flatMap(({ outcome, old, command }) => (outcome === 'failed-before' ? (old?.length ? old : shown(command)) : []))
    .filter((name) => !flaky.includes(name));
  const tests = passes.filter(({ kind }) => kind === 'test');
  const testsToCome = isOpen(run) && chosenChecks(run).some(({ kind }) => kind === 'test');
  // With no tests to go by, whatever else passed is all the evidence that there is.
  const uncounted = (tests.length > 0 || testsToCome ? tests : passes.filter(({ kind }) => kind !== 'quick')).filter(
    (result) => !all.some(({ tests, keys }) => tests && keys.includes(ownKey(result))),
  );
  const excused = results.filter((result) => result.outcome === 'failed' && isExplained(run, result));
  const commands = (some: typeof results): string[] => some.map(({ command }) => shown(command));
  const caveat = (code: Caveat['code'], items: readonly string[], text: string): Caveat[] =>
    items.length > 0 ? [{ code, text: text.replace('%', () => fewOf(unique(items))) }] : [];
  return [
    ...caveat('old-failures', old, '% failed before the change too.'),
    ...caveat('flaky', flaky, 'Failed and then passed on the same code: %.'),
    ...caveat('exit-code-only', commands(uncounted), 'Only the exit code of % is known, not whether any test ran.'),
    ...caveat('check-changed', commands(excused), '% fails on this code, and the agent noted that it is no check.'),
    ...chosenChecks(run).flatMap(({ narrowed }) => (narrowed ? checkChanged(narrowed) : [])),
    ...results.flatMap(({ narrowedBy, command }) =>
      narrowedBy ? checkChanged(`${narrowedBy} made ${shown(command)} leave tests out.`) : [],
    ),
  ];
}

export const describe: Describers = {
  check: (result) => [
    `Ran ${redact(result.command)}`,
    result.tests ? `It ${outcomeText(result)}` : '',
    `tree ${short(result.tree)}`,
    `exit ${result.exit}`,
  ],
  'checks-chosen': ({ checks, approved }) => {
    const list = checks.map(({ name, key }) => `${name}: ${redact(key)}`).join('; ');
    return approved ? ['The user approved changed checks', list, '', ''] : undefined;
  },
};

/** What does not pass on the last code that was checked, whoever ran it. */
export function report(run: Run, most: number): Section[] {
  const failing =
    run.phase === 'complete'
      ? []
      : standing(lastResults(run)).filter((each) => !isPass(each) && each.kind !== 'search');
  return [{ ...group('Checks that do not pass', failing, most, (result) => [resultText(result)]), attention: true }];
}
