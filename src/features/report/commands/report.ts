import type { Repo } from '../../../core/run/code';
import type { Facts } from '../../../core/run/facts';
import { isLive, type Run } from '../../../core/run/fold';
import { viewOf } from '../../../core/run/view';
import { UsageError } from '../../../lib/problem';
import { minutesIn } from '../../../lib/text/duration';
import { oneLine } from '../../../lib/text/excerpt';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { requireRepo } from '../../../system/cli/run-access';
import { allRunIds, isSetAside, loadRun } from '../../../system/ledger/runs';
import { reportPage } from '../html';
import { rowsOf } from '../log';
import { renderReport, STYLES, TSV_HEADER, tsvLine } from '../render';
import { reportOf } from '../report';
import { diffOf } from '../results';

const SHOWN = 20;
const ROWS_PER_WRITE = 500;
const FORMATS = { text: 'text', markdown: 'markdown', md: 'markdown', tsv: 'tsv', html: 'html' } as const;

function formatOf({ option, args }: Call): (typeof FORMATS)[keyof typeof FORMATS] {
  const given = option('format') ?? args[0] ?? 'text';
  const format = Object.entries(FORMATS).find(([name]) => name === given.toLowerCase())?.[1];
  if (format) return format;
  throw new UsageError(
    `${oneLine(given)} is no format. Use \`--format text\`, \`markdown\`, \`html\` or \`tsv\`; \`--run ID\` picks a run.`,
  );
}

function sinceOf(given: string, facts: Facts): string {
  // The latest prompt is the one that asks for the report.
  if (given === 'prompt') return facts.sessionLog('prompted').at(-2)?.at ?? facts.run()?.start.at ?? '';
  const time = /^\d{4}-\d\d-\d\d/.test(given)
    ? Date.parse(given)
    : facts.now - (minutesIn(given) ?? Number.NaN) * 60_000;
  if (Number.isNaN(time)) throw new UsageError('`--since` takes `8h`, `2030-01-31T22:00Z` or `prompt`.');
  return new Date(time).toISOString();
}

const idsOnRecord = (repo: Repo): string[] => allRunIds(repo).filter((id) => !isSetAside(repo, id));

function newerRun(repo: Repo, than: Run): Run | undefined {
  const id = idsOnRecord(repo).findLast((each) => each > than.id && !loadRun(repo, each).start.parent);
  return id === undefined ? undefined : loadRun(repo, id);
}

function listRuns({ workspace, flag }: Call): Outcome {
  const repo = requireRepo(workspace);
  const runs = idsOnRecord(repo)
    .slice(flag('all') ? 0 : -SHOWN)
    .map((id) => loadRun(repo, id))
    .map(({ id, phase, branch, root, start }) => ({ id, phase, branch, root, goal: oneLine(start.goal) }));
  const lines = runs.map(({ id, phase, branch, goal }) => [id, phase, branch, goal].filter(Boolean).join(' · '));
  return { json: { runs }, text: lines.join('\n') || 'No run is on record here.', verbatim: true };
}

function writeTsv(run: Run, since: string | undefined, { runtime, flag, workspace }: Call): Outcome {
  const rows = rowsOf(run, workspace.facts().registry, since);
  if (flag('json')) return { json: { rows: [...rows] }, text: '', verbatim: true };
  const lines = [TSV_HEADER];
  for (const row of rows) {
    if (lines.length === ROWS_PER_WRITE) runtime.out(`${lines.splice(0).join('\n')}\n`);
    lines.push(tsvLine(row));
  }
  return { json: {}, text: lines.join('\n'), verbatim: true };
}

function run(call: Call): Outcome {
  const { workspace, option, flag } = call;
  const format = formatOf(call);
  if (flag('list')) return listRuns(call);
  requireRepo(workspace);
  workspace.settle();
  const facts = workspace.facts();
  const run = facts.run();
  const given = option('since');
  const since = given === undefined ? undefined : sinceOf(given, facts);
  if (!run) {
    const none = 'No run to report on. `pawl report --list` shows those on record, and `--run ID` picks one.';
    const json = { state: 'none', attention: [], steps: [], sections: [] };
    return { json, text: format === 'tsv' ? TSV_HEADER : none };
  }
  if (format === 'tsv') return writeTsv(run, since, call);
  const [most, diff] = [flag('all') ? Number.POSITIVE_INFINITY : SHOWN, diffOf(run, facts)];
  const made = reportOf(run, viewOf(facts.position(), facts), facts, { most, diff, since });
  // At a terminal the worktree's open run is taken, which may be an old one that somebody left.
  const newest = option('run') || facts.session || !isLive(run) ? undefined : newerRun(requireRepo(workspace), run);
  if (newest)
    call.runtime.err(
      `This is not the latest run. For ${oneLine(newest.start.source.name)} (${newest.phase}): \`pawl report --run ${newest.id}\`.\n`,
    );
  const text = format === 'html' ? reportPage(made, diff ?? [], most) : renderReport(made, most, STYLES[format]);
  return { json: made, text, verbatim: true };
}

export const report: Command = {
  name: 'report',
  effect: 'reads',
  usage: '[--format text|markdown|html|tsv]',
  summary: 'Print whether the goal was met, what needs the user, what changed, and the evidence.',
  options: {
    'format FORMAT':
      '`text`, `markdown` for a pull request, `html` for one page with the diff, or `tsv` with one row per decision.',
    'since WHEN': "Add the log since `8h` ago, a date, or the user's previous `prompt`.",
    all: 'Print every item in full, not the latest 20 of each list.',
    list: 'List the runs on record in this repository.',
  },
  run,
};
