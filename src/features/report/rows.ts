import type { RunEntry } from '../../core/ledger/schema';
import { entriesOf, type Run } from '../../core/run/fold';
import { patchVerdicts, verdictText } from '../pull-requests/verdicts';
import { permissionText } from '../unattended/contract';

/** One decision, checkpoint or round. Evidence is a pointer: a commit, a tree, a path, a command or an agent. */
export interface Row {
  readonly ts: string;
  readonly phase: string;
  readonly decision: string;
  readonly why: string;
  readonly evidence: string;
  readonly result: string;
}

type Cells = readonly [decision: string, why: string, evidence: string, result: string];

export const short = (id: string): string => id.slice(0, 7);

const at = ({ head, tree }: { head: string; tree: string }): string =>
  `${head ? `commit ${short(head)}, ` : ''}tree ${short(tree)}`;

export const permissionsText = ({ permissions }: RunEntry<'contract'>): string =>
  permissions.map(permissionText).join(', ') || 'none';

export const conditionText = ({ until }: RunEntry<'contract'>): string =>
  until.map(({ command }) => command).join(' and ') || "the run's own steps";

// Records that are absent here are bookkeeping.
const CELLS: { readonly [Type in RunEntry['type']]?: (entry: RunEntry<Type>) => Cells } = {
  started: ({ source, goal, base }) => [`Started ${source.name}`, goal, at(base), 'open'],
  amended: ({ steps }) => ['Amended the steps', 'Their file changed', '', `${steps.length} steps`],
  bound: ({ host }) => ['Resumed', '', host, 'open'],
  moved: ({ root, branch }) => ['Moved the run', '', branch ?? root, ''],
  paused: ({ note }) => ['Paused', note, '', 'paused'],
  closed: ({ how, mark }) => ['Closed the step', '', at(mark), how === 'held' ? 'done' : how],
  reopened: () => ['Opened the step again', '', '', 'open'],
  ended: ({ state, reason, tree }) => ['Ended', reason, tree && `tree ${short(tree)}`, state],
  finished: ({ choice, detail }) => ['Finished the branch', '', detail, choice],
  joined: ({ merged }) => ['Joined its lane', '', '', merged ? 'merged' : 'not merged'],
  'command-failed': ({ command, error, attempt, exit }) => [
    `Ran ${command}`,
    error,
    `attempt ${attempt}`,
    `exit ${exit}`,
  ],
  noted: ({ text }) => [text, '', '', 'noted'],
  named: ({ path }) => ['Saved a file', '', path, 'named'],
  skipped: ({ gates, reason }) => [`Skipped ${gates.join(', ')}`, reason, '', 'skipped'],
  check: ({ keys, exit, tree }) => [`Ran ${keys[0]}`, '', `tree ${short(tree)}`, `exit ${exit}`],
  ruling: ({ decision, why, evidence, cost }) => [decision, why, evidence, `ruled; if wrong: ${cost}`],
  parked: ({ question, options, fallback }) => [question, options.join(' / '), '', `parked; default: ${fallback}`],
  approved: ({ via }) => ['The user approved', '', via, 'approved'],
  waived: ({ gate, reason, via }) => [`The user waived ${gate}`, reason, via, 'waived'],
  granted: ({ action, target, via }) => [`The user granted ${action} ${target}`, '', via, 'granted'],
  contract: (terms) => [
    `Contract: until ${conditionText(terms)}`,
    terms.goal,
    at(terms.mark),
    `permissions asked for: ${permissionsText(terms)}`,
  ],
  round: ({ change, evidence, mark, outcome }) => [change, '', evidence || at(mark), outcome],
  stopped: ({ reason }) => ['Stopped short of the condition', reason, '', 'stopped'],
  permitted: ({ action, target, via, command }) => [`Used ${action} ${target}`, `The user's ${via}`, command, 'used'],
  froze: ({ paths, mark }) => [`Froze ${paths.join(', ')}`, '', at(mark), 'frozen'],
  harness: ({ command, better }) => [`Fixed the harness: ${command}`, `${better} is better`, '', 'frozen'],
  measured: ({ summary, mark, outcome }) => [summary, '', at(mark), outcome],
  'pr-seen': ({ pr, blockers, url, head, state }) => [
    `Saw #${pr}`,
    blockers.join('; '),
    `${url} at ${short(head)}`,
    state,
  ],
  'limit-signed': ({ pr, why, patch }) => [
    `Signed off a looser limit in #${pr}`,
    why,
    `patch ${short(patch)}`,
    'signed',
  ],
  'pr-merged': ({ pr, verifier, commit }) => [
    `Merged #${pr}`,
    `Passed by ${verifier}`,
    `commit ${short(commit)}`,
    'merged',
  ],
  unit: ({ name, brief, branch }) => [`Briefed unit ${name}`, brief.goal ?? '', branch, 'queued'],
  'unit-closed': ({ name, note, how }) => [`Closed unit ${name}`, note, '', how],
  orders: ({ orders }) => ['Set the standing orders', orders.join(' / '), '', ''],
  halted: ({ reason }) => (reason ? ['Halted all owners', reason, '', 'halted'] : ['Lifted the halt', '', '', 'open']),
  audited: ({ flagged }) => ['Audited the units', flagged.join('; '), '', `${flagged.length} flagged`],
};

function verdictCells(run: Run): Map<number, { step: string; cells: Cells }> {
  const first = (findings: readonly { text: string }[]): string => findings[0]?.text ?? '';
  const found = new Map<number, { step: string; cells: Cells }>();
  for (const verdict of run.verdicts) {
    const { seq, step, review, findings, pass, source, by } = verdict;
    const result = `${pass ? 'pass' : 'fail'} (${source}, by ${by})`;
    found.set(seq, { step, cells: [`Reviewed: ${review}`, first(findings), at(verdict), result] });
  }
  for (const verdict of patchVerdicts(run)) {
    const { on, answer } = verdict;
    const pointer = `commit ${short(on.head)}, patch ${short(on.patch)}`;
    found.set(answer.seq, {
      step: on.step,
      cells: [`Verified ${on.subject}`, first(answer.findings), pointer, verdictText(verdict)],
    });
  }
  return found;
}

/** The id that people know a step by. A task that was amended away keeps its old one. */
export function stepIds(run: Run): (key: string) => string {
  const all = [run.start, ...entriesOf(run, 'amended')].flatMap(({ steps }) => steps);
  const ids = new Map(all.map(({ key, id }) => [key, id]));
  return (key) => ids.get(key) ?? key;
}

/** In the ledger's order, one at a time, so that a long run is never held twice. */
export function* rowsOf(run: Run, since = ''): Generator<Row> {
  const [verdicts, idOf] = [verdictCells(run), stepIds(run)];
  const entries: RunEntry[] = new Array(run.length);
  for (const list of run.log.values()) for (const entry of list) entries[entry.seq] = entry;
  for (const entry of entries) {
    if (entry.at < since || (entry.type === 'closed' && entry.how === 'unneeded')) continue;
    const verdict = verdicts.get(entry.seq);
    const cells = verdict?.cells ?? (CELLS[entry.type] as ((entry: RunEntry) => Cells) | undefined)?.(entry);
    if (!cells) continue;
    const phase = idOf(verdict?.step ?? ('step' in entry ? entry.step : 'run'));
    yield { ts: entry.at, phase, decision: cells[0], why: cells[1], evidence: cells[2], result: cells[3] };
  }
}
