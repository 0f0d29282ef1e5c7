import type { Verdict } from '../../core/agents/fold';
import { findingsOf, findingText, implementersOf, standingFailures, verdictsOf } from '../../core/agents/rounds';
import { checkLines, failingNow, requiredChecks } from '../../core/checks/required';
import { CHECK_COMMAND } from '../../core/checks/results';
import type { Review, Step } from '../../core/ledger/schema';
import type { Change } from '../../core/run/code';
import { caveatLine, caveatsNow } from '../../core/run/ending';
import type { Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';
import { inStep, type Need, type StepContext, stepBase } from '../../core/run/gate';
import { wordsOfRun } from '../../core/run/request';
import { diffFiles, joinFiles } from '../../lib/diff';
import { compact, unique } from '../../lib/list';
import { briefText, bullets, fenced, type Sections } from '../../lib/text/brief-text';
import { clip, withoutRuntimeFrames } from '../../lib/text/excerpt';
import { type EarlierFailure, earlierFailures } from './caveats';
import { notesFor } from './notes';
import { requirementSections } from './requirements';
import type { ReviewSubject } from './reviewer-brief';

const taskText = ({ text, revised }: Step): string =>
  revised
    ? `This task was built, and its text edited since. The code as it stands may already satisfy it.\n\n${text}`
    : text;

function userSection({ run, step, facts }: StepContext): Sections[number] {
  const words = wordsOfRun((run.start.parent && facts.ofRun(run.start.parent).run()) || run);
  const rule = step.tasks && words[1] ? 'Later words win. If they contradict the task, report that.\n' : '';
  return ['What the user said, oldest first', rule + fenced(words.join('\n---\n'))];
}

/** Files that held the user's own work in progress, and that neither a task nor an edit of the agent's names. */
function perhapsUsers({ run, facts }: StepContext, paths: readonly string[]): string[] {
  const edited = facts.sessionLog('edited').map(({ path }) => path);
  const named = new Set([...edited, ...run.steps.flatMap(({ files = [] }) => files)]);
  return edited.length > 0 ? paths.filter((path) => Object.hasOwn(run.start.base.dirty, path) && !named.has(path)) : [];
}

/** Minor findings, and those of a second reviewer who answered after the task had closed. */
function deferredFindings(run: Run): string[] {
  const late = ({ step, seq }: Verdict): boolean => seq > (run.closed.get(step)?.seq ?? seq);
  const findings = run.verdicts.flatMap((verdict) =>
    verdict.findings.filter(({ severity }) => severity === 'minor' || late(verdict)),
  );
  return unique(findings.map(findingText));
}

function wholeRunSections(context: StepContext): Sections {
  const { run } = context;
  const { goal, source } = run.start;
  const tasks = run.steps.filter(({ tasks }) => tasks).map(({ id, title }) => `${id}: ${title}`);
  const built = entriesOf(run, 'already-built').map(({ step, note }) => {
    const task = run.steps.find(({ key }) => key === step);
    return `${task?.id} closed with this note: ${note}\n${fenced(task?.text ?? '')}`;
  });
  const skips = entriesOf(run, 'skipped').map(({ gates, reason }) => `Skipped ${gates.join(', ')}: ${reason}`);
  const waivers = entriesOf(run, 'waived').map(({ gate, reason }) => `The user waived ${gate}: ${reason}`);
  return [
    ['The goal', goal],
    ['The plan', source.kind === 'plan' ? `${source.name}\n\n${run.preamble}\n\n${bullets(tasks)}` : ''],
    ['Tasks that changed nothing: see that each is really built', built.join('\n\n')],
    ['Skips and waivers: judge these too', bullets([...skips, ...waivers])],
    ['Findings left for you', bullets(deferredFindings(run))],
  ];
}

function evidenceSections(context: StepContext, final: boolean): Sections {
  const { run, step, facts } = context;
  const notes = final && run.start.source.kind !== 'plan' ? entriesOf(run, 'noted') : inStep(context, 'noted');
  const failures = facts.probe.failuresSeen?.(run, step.key).slice(0, 10) ?? [];
  const reports = implementersOf(context).slice(-2);
  // A task's notes are the controller's, who may not steer its reviewers.
  const claims = compact([...reports.map(({ report }) => report), ...(step.implementer ? [] : notes)]);
  const seen = failures.map(({ test, output }) => fenced(`${test}\n${clip(withoutRuntimeFrames(output), 2000)}`));
  return [
    ['Recorded checks', bullets(checkLines(context)) || 'None.'],
    ['Without the change these tests fail: see that it is for the right reason', seen.join('\n')],
    ['Caveats that Pawl found', bullets(caveatsNow(run, facts).map(caveatLine))],
    ["The author's report: a claim, not evidence", fenced(claims.map(({ text }) => text).join('\n\n'))],
  ];
}

/** Code that failed its review in an earlier run is still unreviewed, so its files are shown from where that run began. */
function withInherited(change: Change, inherited: readonly EarlierFailure[], facts: Facts) {
  const [own, { unread }] = [change.files.map(({ path }) => path), change];
  if (!inherited[0]) return { diff: change.diff, paths: own, unread };
  const failed = new Set(inherited.flatMap(({ paths }) => paths));
  const older = diffFiles(facts.probe.change(inherited[0].run.start.base).diff).filter(({ path }) => failed.has(path));
  const rest = diffFiles(change.diff).filter(({ path }) => !older.some((file) => file.path === path));
  return { diff: joinFiles([...older, ...rest]), paths: unique([...failed, ...own]), unread };
}

export function reviewSubject(context: StepContext, review: Review): ReviewSubject & { paths: string[] } {
  const { run, step, facts } = context;
  const final = review === 'final';
  const inherited = final ? earlierFailures(run, facts) : [];
  const base = final ? run.start.base : stepBase(context);
  const { diff, paths, unread } = withInherited(facts.probe.change(base), inherited, facts);
  const { head, tree, dirty } = facts.snapshot();
  const failed = verdictsOf(context).filter((verdict) => verdict.review === review && !verdict.pass);
  const last = failed.at(-1);
  const fixedFrom = last?.tree === tree ? undefined : last?.covers?.mark;
  const task: Sections = [
    ['Plan-wide constraints', run.preamble],
    ['The task', taskText(step)],
  ];
  const notes = notesFor(context, final ? 'all' : [...paths, ...(step.files ?? [])]);
  const about: Sections = [
    userSection(context),
    ...(final ? wholeRunSections(context) : task),
    ...requirementSections(context, final),
    ['Rulings and discoveries: judge these too', bullets(notes)],
    ["Perhaps the user's own edits: review them, but they are not extra work", bullets(perhapsUsers(context, paths))],
    ...evidenceSections(context, final),
  ];
  const range = `${base.head.slice(0, 12) || 'the start'}..${head.slice(0, 12)}${Object.keys(dirty).length > 0 ? ' and uncommitted changes' : ''}`;
  const failures = [...inherited.map(({ verdict }) => verdict), ...failed.filter((each) => each.tree === last?.tree)];
  const fix = fixedFrom ? facts.probe.change(fixedFrom).diff : '';
  return { review, root: run.root, range, diff, unread, paths, about, earlier: findingsOf(failures), fix };
}

export function implementerBrief(context: StepContext, need: Need): string {
  const { run, step, facts } = context;
  const check = facts.host.localise(`\`${CHECK_COMMAND}${run.start.parent ? ` --run ${run.id}` : ''}\``);
  const begun = implementersOf(context).some(({ agent }) => agent);
  const expected = { pass: 'must pass', fail: 'must fail', nothing: 'must find nothing' };
  const checks = requiredChecks(context).map(({ command, expect }) => `\`${command}\` ${expected[expect]}`);
  const findings = findingsOf(standingFailures(context, facts.snapshot().tree));
  const failing = failingNow(context).map(({ command, output }) => `\`${command}\`\n${fenced(output)}`);
  const notes = inStep(context, 'noted').map(({ text }) => text);
  const task = step.tasks
    ? taskText(step)
    : `Make the work of ${run.start.source.name} pass its final check and review.`;
  return briefText([
    ['Where', `Work and commit in ${run.root}${run.branch ? `, on ${run.branch}` : ''}.`],
    ['Fix these review findings, and nothing else', bullets(findings)],
    ['Failing now', failing.join('\n')],
    ['Still missing', begun && need.code !== 'work' && need.code !== 'repair' ? bullets(need.missing) : ''],
    ['Already committed: do not redo', step.tasks ? bullets(facts.probe.commitsSince(stepBase(context))) : ''],
    ['From the controller', bullets(notes.slice(-50))],
    ['Rulings and discoveries', bullets(notesFor(context, step.tasks ? (step.files ?? []) : 'all'))],
    userSection(context),
    ['Plan-wide constraints', run.preamble, 'whole'],
    ['The task', task, 'whole'],
    ...requirementSections(context, false),
    ['Warnings about the task', bullets(step.warnings ?? [])],
    ['Checks', `Run ${check} there before you report.\n${bullets(checks)}`],
  ]);
}
