import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Catalog, ContentKind, Entry } from '../../../core/content/catalog';
import type { GateRule } from '../../../core/run/gate';
import type { FileFinding, Finding } from '../../../lib/problem/finding';
import { readText } from '../../../system/files';
import { type ReadEntry, readEntry } from '../read-entry';
import { checkNames, checkReferences } from './references';

type Listed = readonly [ContentKind, string];

const namesIn = (root: string, folder: string): string[] =>
  existsSync(join(root, folder))
    ? readdirSync(join(root, folder))
        .filter((name) => !name.startsWith('.'))
        .sort()
    : [];

export const PROJECT_PLAYBOOKS = '.pawl/playbooks';

const filesIn = (root: string, folder: string, kind: ContentKind): Listed[] =>
  namesIn(root, folder).flatMap((name) => (/\.md$/i.test(name) ? [[kind, `${folder}/${name}`] as const] : []));

const skillFiles = (root: string, folder: string): Listed[] => [
  ['skill', `${folder}/SKILL.md`],
  ...filesIn(root, folder, 'reference')
    .filter(([, path]) => !path.endsWith('/SKILL.md'))
    .map(([kind, path]): Listed => [path.endsWith('.playbook.md') ? 'playbook' : kind, path]),
];

const readAll = (
  root: string,
  files: readonly Listed[],
  faults: FileFinding[],
  gates: readonly GateRule[],
): ReadEntry[] => files.map(([kind, path]) => readEntry(kind, path, readText(join(root, path)) ?? '', faults, gates));

/** Checks all of a plugin's content, and reports every fault at once. */
export function compileContent(root: string, gates: readonly GateRule[]): Catalog {
  const faults: FileFinding[] = [];
  const read = readAll(
    root,
    [
      ...namesIn(root, 'skills')
        .filter((name) => !name.includes('.'))
        .flatMap((name) => skillFiles(root, `skills/${name}`)),
      ...filesIn(root, 'playbooks', 'playbook'),
      ...filesIn(root, 'principles', 'principle'),
      ...filesIn(root, 'agents', 'agent'),
    ],
    faults,
    gates,
  );
  const entries = read.map(({ entry }) => entry);
  checkNames(read);
  for (const each of read) checkReferences(each, entries, root);
  return { entries, faults };
}

export const catalogJson = (entries: readonly Entry[]): string => `${JSON.stringify(entries)}\n`;

export function withProjectPlaybooks(shipped: readonly Entry[], root: string, gates: readonly GateRule[]): Catalog {
  const faults: FileFinding[] = [];
  const read = readAll(root, filesIn(root, PROJECT_PLAYBOOKS, 'playbook'), faults, gates);
  const merged = (own: readonly Entry[]): Entry[] => [
    ...shipped.filter(({ kind, name }) => kind !== 'playbook' || !own.some((entry) => entry.name === name)),
    ...own,
  ];
  const all = merged(read.map(({ entry }) => entry));
  checkNames(
    read,
    all.filter(({ path }) => !path.startsWith(PROJECT_PLAYBOOKS)),
  );
  for (const each of read) checkReferences(each, all, root);
  const sound = read
    .map(({ entry }) => entry)
    .filter((entry) => !faults.some(({ path, severity }) => path === entry.path && severity === 'error'));
  return { entries: merged(sound), faults };
}

/** The compiler's checks on one file, for `pawl lint`. */
export function lintContent(
  kind: 'skill' | 'playbook',
  { path, text, root }: { path: string; text: string; root: string },
  known: readonly Entry[],
  gates: readonly GateRule[],
): Finding[] {
  const faults: FileFinding[] = [];
  const read = readEntry(kind, resolve(root, path), text, faults, gates);
  checkReferences(read, [...known, read.entry], root);
  // A user's skill may use any key that its host knows, and is not held to Pawl's own budgets.
  const advisory = ({ rule, message }: Finding): boolean =>
    kind === 'skill' && (rule === 'content/budget' || message.includes('is not a known key'));
  return faults.map(({ path: _, ...finding }) => (advisory(finding) ? { ...finding, severity: 'warning' } : finding));
}
