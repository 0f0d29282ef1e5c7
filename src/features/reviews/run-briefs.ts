import type { Assignment } from '../../core/agents/dispatch';
import type { Verdict } from '../../core/agents/fold';
import { implementersOf, openFindings, standingFailures, verdictsOf } from '../../core/agents/rounds';
import { commandFor, requiredChecks, resultNow } from '../../core/checks/required';
import type { Review, ReviewFinding, Step } from '../../core/ledger/parts';
import type { History } from '../../core/run/code';
import { entriesOf, type Run } from '../../core/run/fold';
import { inStep, type StepContext, stepBase } from '../../core/run/gate';
import { briefText, bullets, fenced } from '../../lib/text/brief-text';
import { oneLine } from '../../lib/text/excerpt';
import type { ReviewSubject } from './reviewer-brief';

/** How many of a step's notes, and of its rulings, an implementer is shown. */
const LATEST = 50;

const findingText = ({ severity, text }: ReviewFinding): string => `[${severity}] ${text}`;

const findingsOf = (verdicts: readonly Verdict[]): string[] =>
  openFindings(verdicts).length > 0 ? openFindings(verdicts).map(findingText) : verdicts.map(({ text }) => text);

function rulingsFor(context: StepContext, all: boolean): string[] {
  const mine = <Entry extends { step: string }>(entries: readonly Entry[]): Entry[] =>
    entries.filter(({ step }) => all || step === context.step.key);
  const { run } = context;
  return [
    ...mine(entriesOf(run, 'ruling')).map(
      ({ decision, why, cost }) => `${decision}. Why: ${why} Cost if wrong: ${cost}`,
    ),
    ...mine(entriesOf(run, 'skipped')).map(({ gates, reason }) => `Skipped ${gates.join(', ')}: ${reason}`),
    ...mine(entriesOf(run, 'waived')).map(({ gate, reason }) => `The user waived ${gate}: ${reason}`),
  ];
}

const taskText = ({ text, revised }: Step): string =>
  revised
    ? `This task was built, and its text edited since. The code as it stands may already satisfy it.\n\n${text}`
    : text;

/** Minor findings, and those of a second reviewer who answered after the task had closed. */
function deferredFindings(run: Run): string[] {
  const late = ({ step, seq }: Verdict): boolean => seq > (run.closed.get(step)?.seq ?? seq);
  const findings = run.verdicts.flatMap((verdict) =>
    verdict.findings.filter(({ severity }) => severity === 'minor' || late(verdict)),
  );
  return [...new Set(findings.map(findingText))];
}

function askedOf({ run, step }: StepContext, review: Review): ReviewSubject['asked'] {
  const { request = '', goal, source } = run.start;
  const plan = source.kind === 'plan';
  if (review !== 'final')
    return [
      ['Plan-wide constraints', run.preamble],
      ['The task', taskText(step)],
    ];
  const tasks = run.steps.filter(({ tasks }) => tasks).map(({ id, title }) => `${id}: ${title}`);
  return [
    ['The original request', fenced(request)],
    ['The goal', goal],
    ['The plan', plan ? `${source.name}\n\n${run.preamble}\n\n${bullets(tasks)}` : ''],
  ];
}

export function reviewSubject(context: StepContext, review: Review, history: History): ReviewSubject {
  const { run, facts } = context;
  const final = review === 'final';
  const base = history.base((final ? run.start.base : stepBase(context)).head);
  const { head, tree, dirty } = facts.snapshot();
  const checks = (final ? entriesOf(run, 'check') : inStep(context, 'check')).slice(-8);
  const failed = verdictsOf(context).filter((verdict) => verdict.review === review && !verdict.pass);
  const last = failed.at(-1);
  const notes = final && run.start.source.kind !== 'plan' ? entriesOf(run, 'noted') : inStep(context, 'noted');
  return {
    review,
    root: run.root,
    range: `${base || 'the start'}..${head}${Object.keys(dirty).length > 0 ? ' and uncommitted changes' : ''}`,
    diff: history.diff(base),
    asked: askedOf(context, review),
    checks: checks.map(
      (check) =>
        `\`${check.keys[0]}\` exit ${check.exit} on ${check.tree === tree ? 'this' : 'earlier'} code: ${oneLine(check.tail.slice(-160), 160)}`,
    ),
    claims: [
      ...implementersOf(context)
        .slice(-2)
        .flatMap(({ report }) => report?.text ?? []),
      // A task's notes are the controller's, who may not steer its reviewers.
      ...(context.step.implementer ? [] : notes.map(({ text }) => text)),
    ],
    rulings: final ? rulingsFor(context, true) : [],
    deferred: final ? deferredFindings(run) : [],
    ...(last && {
      fix: {
        findings: findingsOf(failed.filter((verdict) => verdict.tree === last.tree)),
        diff: last.head !== head && last.head !== base ? history.diff(history.base(last.head)) : '',
      },
    }),
  };
}

export function implementerBrief({ context, need }: Assignment, history: History): string {
  const { run, step, facts } = context;
  const base = history.base(stepBase(context).head);
  const checks = requiredChecks(context);
  const failing = checks.flatMap(({ key }) => resultNow(context, key) ?? []).filter(({ exit }) => exit !== 0);
  const begun = implementersOf(context).some(({ agent }) => agent);
  const expected = { pass: 'must pass', fail: 'must fail', nothing: 'must find nothing' };
  return briefText([
    ['Where', `Work and commit in ${run.root}${run.branch ? `, on ${run.branch}` : ''}.`],
    [
      'Fix these review findings, and nothing else',
      bullets(findingsOf(standingFailures(context, facts.snapshot().tree))),
    ],
    ['Failing now', failing.map(({ keys, tail }) => `\`${keys[0]}\`\n${fenced(tail)}`).join('\n')],
    [
      'Still missing',
      begun && need.kind !== 'fix' ? bullets(need.missing.filter((line) => !/dispatch/i.test(line))) : '',
    ],
    ['Already committed: do not redo', step.tasks ? bullets(history.commits(base)) : ''],
    [
      'From the controller',
      bullets([
        ...inStep(context, 'noted')
          .slice(-LATEST)
          .map(({ text }) => text),
        ...rulingsFor(context, false).slice(-LATEST),
      ]),
    ],
    ['Plan-wide constraints', run.preamble],
    [
      'The task',
      step.tasks ? taskText(step) : `Make the work of ${run.start.source.name} pass its final check and review.`,
    ],
    ['Warnings about the task', bullets(step.warnings ?? [])],
    [
      'Checks: run each as written, with no pipe',
      bullets(
        checks.map(
          (check) =>
            `\`${facts.host.localise(commandFor(check, facts, run.root, history.repo.main))}\` ${expected[check.expect]}`,
        ),
      ),
    ],
  ]);
}
