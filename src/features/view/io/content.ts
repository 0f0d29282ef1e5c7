import { lstatSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { endedWithNoCode } from '../../../core/run/ending';
import type { Facts } from '../../../core/run/facts';
import { hasGate, lastOf, type Run } from '../../../core/run/fold';
import { lastNote } from '../../../core/run/gate';
import { stepDocument } from '../../../core/run/step-document';
import { viewOf } from '../../../core/run/view';
import { messageOf, orElse } from '../../../lib/problem';
import { digest } from '../../../lib/text/digest';
import { oneLine } from '../../../lib/text/excerpt';
import { type Html, html } from '../../../lib/text/html';
import { pathWithin } from '../../../lib/text/paths';
import { namesIn, readText, replaceFile } from '../../../system/files';
import { allRunIds, isSetAside, loadRun } from '../../../system/ledger/runs';
import { reportBody, reportHead } from '../../report/html';
import { reportOf } from '../../report/report';
import { diffOf } from '../../report/results';
import {
  commentsMarkup,
  type Document,
  documentMarkup,
  type Mockup,
  mockupsMarkup,
  type RunLink,
  runsMarkup,
} from '../markup';
import { commentsIn, viewFolder } from './inbox';

/** Mock-ups made this long before a run opened may be for it. Older ones are another job's. */
const LEAD_MS = 3_600_000;
const SHOWN = { runs: 20, items: 300, mockups: 8, comments: 20 };

export const mockupFolder = (repo: Repo): string => join(repo.root, '.pawl', 'mockups');

/** Plain files only: a link could lead anywhere. */
export function mockupsIn(repo: Repo, facts: Facts): Mockup[] {
  const folder = mockupFolder(repo);
  const names = facts.realPath(folder) === folder ? namesIn(folder).filter((name) => /\.html?$/i.test(name)) : [];
  return names.flatMap((name) => {
    const stat = lstatSync(join(folder, name), { throwIfNoEntry: false });
    return stat?.isFile() ? [{ name, file: join(folder, name), modified: stat.mtimeMs }] : [];
  });
}

type Text = Pick<Document, 'name' | 'text' | 'waits'>;

/** The design that waits for a yes, or the plan that is about to be built. */
function textOfRun(facts: Facts): Text | undefined {
  const { run, current } = facts.position() ?? {};
  if (!run) return undefined;
  const waits = current?.need.user === true;
  const context = current && hasGate(current.step, 'approval') ? { run, step: current.step, facts } : undefined;
  const unbuilt = run.start.source.kind === 'plan' && run.phase === 'open' && run.dispatches.length === 0;
  const path =
    current?.need.approves?.flatMap((record) => ('path' in record ? record.path : []))[0] ??
    (context && stepDocument(context)) ??
    (unbuilt ? run.start.source.name : endedWithNoCode(run) ? lastOf(run, 'named')?.path : undefined);
  const inside = path && pathWithin(run.root, facts.realPath(resolve(run.root, path)));
  const text = path ? inside && /\.(md|markdown)$/i.test(path) && facts.read(path) : context && lastNote(context);
  return text ? { name: path ?? 'the design', text, waits } : undefined;
}

export function textShown(facts: Facts, file: string | undefined): Text | undefined {
  const name = file && ((facts.repo && pathWithin(facts.repo.root, file)) ?? basename(file));
  return file && name ? { name, text: readText(file) ?? '', waits: false } : textOfRun(facts);
}

const readCopy = (repo: Repo, name: string): string => join(viewFolder(repo), `${digest(name)}.md`);

export const markRead = (repo: Repo, { name, text }: Text): void => replaceFile(readCopy(repo, name), text);

function documentOf(repo: Repo, facts: Facts, shown: Text): Document {
  const read = readText(readCopy(repo, shown.name));
  if (read === undefined) markRead(repo, shown);
  const { root } = facts.workRepo() ?? repo;
  const input = { path: shown.name, text: shown.text, root, settings: facts.settings() };
  const findings = shown.name.includes('.') ? facts.probe.lintDocument(input).findings : [];
  return { ...shown, findings, read: read ?? shown.text };
}

function runLinks(repo: Repo): RunLink[] {
  const link = ({ id, start, phase }: Run): RunLink[] =>
    start.parent ? [] : [{ id, title: oneLine(start.goal || start.source.name, 70), state: phase }];
  const ids = allRunIds(repo).filter((id) => !isSetAside(repo, id));
  return ids
    .slice(-SHOWN.runs)
    .reverse()
    .flatMap((id) => orElse(() => link(loadRun(repo, id)), [{ id, title: id, state: 'cannot be read' }]));
}

/** The page's parts by id. Each is replaced only when it changes, so a mock-up keeps its state and a selection stays. */
export function partsOf(repo: Repo, facts: Facts, file: string | undefined, mockupsAt: string): Record<string, Html> {
  const comments = commentsIn(repo).slice(-SHOWN.comments);
  const run = orElse(facts.run, undefined);
  const links = runLinks(repo);
  const isCurrent = run?.phase === 'open' || run?.id === links[0]?.id;
  const mockups = mockupsIn(repo, facts)
    .filter(({ modified }) => !run || (isCurrent && modified >= Date.parse(run.start.at) - LEAD_MS))
    .slice(-SHOWN.mockups);
  const parts = {
    runs: runsMarkup(links, run?.id),
    head: html`<header><h1>Pawl</h1><p>No run yet. This page follows the next one.</p></header>`,
    mockups: html`${mockups.length > 0 && mockupsMarkup(mockups, mockupsAt)}`,
    document: html``,
    comments: html`${comments.length > 0 && commentsMarkup(comments)}`,
    report: html``,
  };
  try {
    const position = facts.position();
    const shown = textShown(facts, file);
    if (shown) parts.document = documentMarkup(documentOf(repo, facts, shown));
    if (!position) return parts;
    const diff = diffOf(position.run, facts);
    const report = reportOf(position.run, viewOf(position, facts), facts, { most: SHOWN.items, diff });
    return { ...parts, head: reportHead(report), report: reportBody(report, diff ?? [], SHOWN.items) };
  } catch (error) {
    const why = html`<p class="result unverified">${messageOf(error)}</p>`;
    return { ...parts, head: html`<header><h1>This run cannot be shown</h1>${why}</header>` };
  }
}
