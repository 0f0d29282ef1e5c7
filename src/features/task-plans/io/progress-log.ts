import { appendFileSync, closeSync, fstatSync, lstatSync, openSync, readSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { RunRecord } from '../../../core/ledger/schema';
import type { Facts } from '../../../core/run/facts';
import { entriesOf, isTaskPlan, type Run } from '../../../core/run/fold';
import { WORDING, type Wording } from '../../../lib/languages/planning-text';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import type { Mirror } from '../../../system/feature';
import { isFile } from '../../../system/files';
import { asCode, checkName, languageOf, nextAction } from '../next-action';
import { isPhaseStep } from '../phase-steps';
import { isPhaseKey, PROGRESS_FILE } from '../task-plan';

const LOGGED = new Set(['files-changed', 'check', 'command-failed', 'closed', 'ended']);
const LISTED_FILES = 40;
const TAIL_BYTES = 4096;

function entry(record: RunRecord, run: Run, words: Wording): string[] {
  switch (record.type) {
    case 'files-changed': {
      const more = record.paths.length - LISTED_FILES;
      const paths = record.paths.slice(0, LISTED_FILES).map((path) => asCode(path, 200));
      return [`- ${words.changed}: ${paths.join(', ')}${more > 0 ? ` (+${more})` : ''}`];
    }
    case 'check': {
      const { outcome, exit, failures = [] } = record;
      const result = outcome === 'passed' ? words.passed : words.failed;
      const old = outcome === 'failed-before' ? `, ${words.failedBefore}` : '';
      const names = failures.length > 0 ? `: ${asCode(fewOf(failures), 300)}` : '';
      const command = `- ${words.command}: ${checkName(record, words, 200)}`;
      return [command, `- ${words.result}: ${result} (exit ${exit})${old}${names}`];
    }
    case 'command-failed': {
      const attempt = `${words.attempt(record.attempt)}${record.unchanged ? `, ${words.unchanged}` : ''}`;
      const error = record.error ? `: ${asCode(record.error, 200)}` : '';
      if (record.attempt === 0) return [];
      return [`- ${words.errors} (${attempt}): ${asCode(record.command, 200)} exit ${record.exit}${error}`];
    }
    case 'closed': {
      const step = run.steps.find(({ key }) => key === record.step);
      if (!step || !isPhaseStep(step)) return [];
      const note = entriesOf(run, 'noted').findLast((noted) => noted.step === step.key)?.text;
      const status = record.how === 'held' ? 'complete' : 'unverified';
      return [`- ${words.did}: ${step.title} (${status})${note ? `. ${oneLine(note, 400)}` : ''}`];
    }
    default:
      return [];
  }
}

/** What comes next, once a phase has closed or the run has ended. */
function outlook(added: readonly RunRecord[], facts: Facts, words: Wording): string[] {
  const moved = added.some((each) => each.type === 'ended' || (each.type === 'closed' && isPhaseKey(each.step)));
  const abandoned = added.some((each) => each.type === 'ended' && each.state === 'abandoned');
  const position = moved && !abandoned ? facts.position() : undefined;
  const proposal = position && nextAction(position, facts);
  if (!proposal) return [];
  const [next, today] = [position.current?.step, new Date(facts.now).toISOString().slice(0, 10)];
  return [
    `- ${words.next}: ${proposal.action}`,
    `- ${words.nextEvidence}: ${proposal.evidence}`,
    ...(next ? ['', `## ${today} (${next.id})`, `- ${words.current}: ${next.title}`] : []),
  ];
}

/** One appending write, so that a person's edit at the same time survives. It keeps the file's line ends. */
function append(path: string, lines: readonly string[], heading: string): void {
  const file = openSync(path, 'a+');
  try {
    const { size } = fstatSync(file);
    const bytes = Buffer.alloc(Math.min(size, TAIL_BYTES));
    readSync(file, bytes, 0, bytes.length, size - bytes.length);
    const tail = bytes.toString('latin1');
    const lead = size === 0 ? [`# ${heading}`, ''] : tail.endsWith('\n') ? [] : [''];
    appendFileSync(file, [...lead, ...lines, ''].join(tail.includes('\r\n') ? '\r\n' : '\n'));
  } finally {
    closeSync(file);
  }
}

export const progressFile: Mirror = (run, added, facts) => {
  if (!isTaskPlan(run) || !added.some(({ type }) => LOGGED.has(type))) return;
  const words = WORDING[languageOf(run)];
  const lines = [...added.flatMap((record) => entry(record, run, words)), ...outlook(added, facts, words)];
  const plan = resolve(run.root, run.start.source.name);
  const path = resolve(dirname(plan), PROGRESS_FILE);
  // A link that came with the repository could point at any file of the user's.
  const writable = isFile(plan) && (lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? true);
  if (lines.length > 0 && writable) append(path, lines, words.progressTitle);
};
