import { failedProperly, isPass, resultsIn, resultsOf } from '../../core/checks/results';
import type { RunEntry, RunRecord } from '../../core/ledger/schema';
import { activeRun, type Facts, nobodyThere } from '../../core/run/facts';
import { entriesOf, firstOpenStep, hasGate, isTaskPlan, lastOf, openStepKey, type Run } from '../../core/run/fold';
import { stepBase } from '../../core/run/gate';
import { MEANT_TO_FAIL } from '../../lib/languages/task-plan-labels';
import { withoutPager } from '../../lib/shell/check-line';
import { digest } from '../../lib/text/digest';
import { asData, oneLine } from '../../lib/text/excerpt';
import { redact } from '../../lib/text/redact';
import { checksInLine } from '../checks/own-commands';
import { isTestFile } from '../checks/runners/test-files';
import { phaseOf, planOf } from './phase-steps';
import { openBoxes } from './task-plan';

const END_CHARS = 10_000;

/** From the most telling kind of line to the least. */
const ERROR_LINES = [
  /^(?:E +|Uncaught |Caused by: )?[\w.]{0,80}(?:Error|Exception)\b(?: \[\w+\])?:./,
  /^(?:error|fatal|panic)\b[^:]{0,20}:.|\berror(?: [A-Z]+\d+|\[\w+\])?: /i,
  /not found|no such|denied|refused|cannot|can't|could not|unable to|timed out|\bE[A-Z]{5,12}\b|오류|실패/i,
  /^(?!npm |.*\b0 (?:fail|error)).*\b(?:fail|error)/i,
];
const FAILED_TEST = /^(?:not ok \d|FAIL(?:ED)?\b:? \S|--- FAIL|[✖✕✗×●] \S|test \S+ \.\.\. FAILED)/;

/** The line that says most about a failure, and a name for its cause that other commands may share. */
export function causeOf(command: string, output: string): { error: string; cause: string } {
  const ends = output.length > 2 * END_CHARS ? `${output.slice(0, END_CHARS)}\n${output.slice(-END_CHARS)}` : output;
  const lines = redact(ends)
    // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with ESC
    .replace(/\u001b\[[\d;]*[A-Za-z]/g, '')
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, 300))
    .filter(Boolean);
  const error = ERROR_LINES.map((kind) => lines.find((line) => kind.test(line))).find(Boolean);
  const test = lines.find((line) => FAILED_TEST.test(line)) ?? '';
  // Without a line that names an error, only the same command can be known to have the same cause.
  const signature = error ? `${test}\n${error}` : `${command}\n${test || (lines.at(-1) ?? '')}`;
  return {
    error: oneLine(error ?? (test || (lines.at(-1) ?? '')), 200),
    cause: digest(signature.replace(/\b0x[\da-f]+|\b[\da-f]{8,}\b|\b\d[\d.:]*/gi, '#')),
  };
}

export interface Result {
  readonly command: string;
  readonly exit: number;
  readonly output: string;
  readonly agent?: string | undefined;
}

export interface Advice {
  readonly run: readonly RunRecord[];
  readonly context?: string;
  readonly notice?: string;
}

type Failure = RunEntry<'command-failed'>;
type Attempt = Pick<Failure, 'step' | 'command' | 'exit' | 'error' | 'cause'> & Pick<Result, 'agent'>;

const LAST_ATTEMPT = 3;
const INTERRUPTED = 130;
/** For these, exit 1 is the answer "no". */
const ASKS =
  /^(?:[efz]?grep|rg|ag|ack|diff|cmp|test|\[\[?|which|type|pgrep|lsof|git (?:grep|diff|check-ignore|merge-base|config|show-ref)|command -v)(?: |$)/;

function onlySaysNo({ command, exit, output }: Result, facts: Facts): boolean {
  const commands = facts.commandsIn(command).map(({ words }) => words.join(' '));
  const asks = commands.some((words) => ASKS.test(words.replace(/^xargs (-\S+ )*/, '')));
  const last = ASKS.test(commands.at(-1) ?? '');
  return (
    (exit === 1 || exit === 123) &&
    asks &&
    (output.trim() === '' || (last && commands.every((words) => ASKS.test(words) || /^(cd|echo|ls|cat) /.test(words))))
  );
}

/** Whether a test was meant to fail. `sure`: the step or the plan asks for this failure. `likely`: nothing but tests has changed. */
function meantToFail(run: Run, facts: Facts, result: Result, key: string): 'sure' | 'likely' | undefined {
  const step = firstOpenStep(run);
  if (!step || !failedProperly(result)) return undefined;
  if (step.checks?.some((check) => check.key === key && check.expect !== 'pass')) return 'sure';
  if (hasGate(step, 'red') && !hasGate(step, 'green')) return 'sure';
  // A playbook's red counts from whichever step it is seen in.
  const ahead = run.start.source.kind === 'playbook' ? run.steps.filter((each) => !run.closed.has(each.key)) : [step];
  const wantsRed = ahead.some((each) => hasGate(each, 'red'));
  const repo = facts.workRepo();
  if (!repo || !(resultsOf(run).at(-1)?.keys.includes(key) || checksInLine(result.command, facts.cwd, facts)))
    return undefined;
  const phase = isTaskPlan(run) ? phaseOf(step, planOf(run, facts)) : undefined;
  const passed = resultsIn(facts, repo).findLast((each) => isPass(each) && each.at > run.start.at);
  const changed = facts.changedSince(passed?.mark ?? stepBase({ run, step, facts }));
  const onlyTests = changed.every(isTestFile);
  const asked = wantsRed || (phase && MEANT_TO_FAIL.test(openBoxes(phase)[0]?.text ?? ''));
  if (asked && onlyTests) return 'sure';
  if (asked && !entriesOf(run, 'command-failed').some((failure) => failure.step === step.key)) return 'likely';
  return onlyTests && changed.length > 0 ? 'likely' : undefined;
}

/** The failures from this cause since it was last overcome, or since the user answered for it. */
function earlierAttempts(run: Run, facts: Facts, now: Attempt): Failure[] {
  const same = entriesOf(run, 'command-failed').filter(
    ({ step, cause, agent }) => step === now.step && cause === now.cause && agent === now.agent,
  );
  const commands = new Set(same.map(({ command }) => command));
  const recovered = entriesOf(run, 'command-recovered').findLast(({ command }) => commands.has(command))?.seq ?? 0;
  const prompted = facts.sessionLog('prompted').at(-1)?.at ?? '';
  const answered = same.findLast(({ attempt, at }) => attempt >= LAST_ATTEMPT && at < prompted)?.seq ?? 0;
  return same.filter(({ seq }) => seq > Math.max(recovered, answered));
}

function escalation(earlier: readonly Attempt[], last: Attempt, facts: Facts): Advice {
  const tried = [...earlier, last].map(({ command, exit }, n) => `${n + 1}. ${oneLine(command)} (exit ${exit})`);
  const error = last.error || 'no output';
  const details = asData([...tried, `Error: ${error}`].join('\n'), 800);
  const lead = `Attempt ${LAST_ATTEMPT} failed from the same cause. Stop, and question the premise.`;
  const decision = 'change the approach, supply what is missing, or drop this item';
  if (last.agent) return { run: [], context: `${lead} Report these attempts, with \`STATUS: BLOCKED\`.\n${details}` };
  const question = `${LAST_ATTEMPT} attempts failed from one cause: ${tried.join(' ')}. Error: ${error}. Decision needed: ${decision}.`;
  const needed = `the attempts, the error and the decision needed (${decision}).\n${details}`;
  if (!nobodyThere(facts)) return { run: [], notice: `Pawl: ${question}`, context: `${lead} Give the user ${needed}` };
  const options = ['Change the approach', 'Supply what is missing', 'Drop this item'];
  const fallback = 'Leave it, and do the work that does not depend on it.';
  return {
    run: [{ type: 'parked', step: last.step, question, options, fallback }],
    context: `${lead} It is parked for the user: go on with other work, and end by giving them ${needed}`,
  };
}

/** Whether the command has passed since it failed so. */
export const isOvercome = (run: Run, failure: Failure): boolean =>
  entriesOf(run, 'command-recovered').some(({ seq, command }) => seq > failure.seq && command === failure.command);

/** Logs a command's failure with its attempt number, and gives advice that rises with it. */
function adviseOn(result: Result, run: Run, facts: Facts): Advice | undefined {
  const { exit, output, agent } = result;
  const { key } = facts.checkLine(withoutPager(result.command), facts.cwd, run.root);
  const command = oneLine(key || result.command, 300);
  if (exit === 0) {
    const failed = entriesOf(run, 'command-failed').findLast((failure) => failure.command === command);
    return failed && !isOvercome(run, failed) ? { run: [{ type: 'command-recovered', command }] } : undefined;
  }
  if (exit === INTERRUPTED || !facts.workRepo() || onlySaysNo(result, facts)) return undefined;
  const red = meantToFail(run, facts, result, command);
  if (red === 'sure') return undefined;
  const { tree } = facts.snapshot();
  const failure = { step: openStepKey(run), command, exit, tree, ...causeOf(command, output), agent };
  const all = earlierAttempts(run, facts, failure);
  const unchanged = all.some((earlier) => earlier.tree === tree && earlier.command === command);
  // A failure that seemed deliberate (attempt 0) counts after all if the code did not change before the next one.
  const counted = all.filter(({ attempt }, n) => attempt > 0 || (all[n + 1] ?? failure).tree === all[n]?.tree);
  const attempt = red && all.length === 0 ? 0 : counted.length + 1;
  const record: RunRecord = { type: 'command-failed', ...failure, attempt, ...(unchanged && { unchanged }) };
  const repeat = unchanged ? ' It was a repeat on unchanged code.' : '';
  if (attempt === 0) return { run: [record] };
  const again = `Attempt ${attempt} failed from the same cause.${repeat}`;
  if (attempt === 1) return { run: [record], context: 'Attempt 1 failed. Find the cause and fix that.' };
  if (attempt === 2) return { run: [record], context: `${again} Try another way.` };
  if (attempt > LAST_ATTEMPT) return { run: [record], context: `${again} This needs the user's decision.` };
  const advice = escalation(counted, failure, facts);
  return { ...advice, run: [record, ...advice.run] };
}

/** What follows from a command's result in any run. A success costs nothing unless something has failed in this step. */
export function failureAdvice(result: Result, facts: Facts): Advice | undefined {
  const run = activeRun(facts);
  if (!run) return undefined;
  const failed = lastOf(run, 'command-failed');
  const matters = result.exit !== 0 || (failed !== undefined && !run.closed.has(failed.step));
  return matters ? adviseOn(result, run, facts) : undefined;
}
