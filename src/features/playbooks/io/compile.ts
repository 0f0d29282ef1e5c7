import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Catalog, ContentKind, Entry } from '../../../core/content/catalog';
import type { GateRule } from '../../../core/run/gate';
import { type FileFinding, type Finding, isError } from '../../../lib/problem';
import { namesIn, readText } from '../../../system/files';
import { pluginRoot } from '../../../system/plugin/folders';
import { readEntry } from '../read-entry';
import { checkNames, checkReferences } from './references';

export const CATALOG_FILE = 'dist/catalog.json';

let shipped: readonly Entry[] | undefined;

/** The compiled content, with the project's own playbooks added or in place of those of the same name. */
export function loadCatalog(root: string | undefined, gates: readonly GateRule[]): Catalog {
  shipped ??= JSON.parse(readFileSync(join(pluginRoot, CATALOG_FILE), 'utf8')) as Entry[];
  if (root === undefined || !existsSync(join(root, PROJECT_PLAYBOOKS))) return { entries: shipped, faults: [] };
  return withProjectPlaybooks(shipped, root, gates);
}

type Listed = readonly [ContentKind, string];

const PROJECT_PLAYBOOKS = '.pawl/playbooks';

const filesIn = (root: string, folder: string, kind: ContentKind): Listed[] =>
  namesIn(join(root, folder)).flatMap((name) => (/^[^.].*\.md$/i.test(name) ? [[kind, `${folder}/${name}`]] : []));

const skillFiles = (root: string, folder: string): Listed[] => [
  ['skill', `${folder}/SKILL.md`],
  ...filesIn(root, folder, 'reference')
    .filter(([, path]) => !path.endsWith('/SKILL.md'))
    .map(([kind, path]): Listed => [path.endsWith('.playbook.md') ? 'playbook' : kind, path]),
];

/** The shipped entries, less the playbooks whose place the project's own take. */
const besides = (shipped: readonly Entry[], own: readonly Entry[]): Entry[] =>
  shipped.filter(({ kind, name }) => kind !== 'playbook' || !own.some((entry) => entry.name === name));

/** Reads the files, and reports every fault at once. They may refer to what is `shipped`. */
function compile(files: Listed[], root: string, gates: readonly GateRule[], shipped: readonly Entry[] = []): Catalog {
  const faults: FileFinding[] = [];
  const read = files.map(([kind, path]) => readEntry(kind, path, readText(join(root, path)) ?? '', faults, gates));
  const entries = read.map(({ entry }) => entry);
  const others = besides(shipped, entries);
  checkNames(read, others);
  for (const each of read) checkReferences(each, [...others, ...entries], root);
  return { entries, faults };
}

export function compileContent(root: string, gates: readonly GateRule[]): Catalog {
  const skills = namesIn(join(root, 'skills')).filter((name) => !name.includes('.'));
  const others = (['playbook', 'principle', 'agent'] as const).flatMap((kind) => filesIn(root, `${kind}s`, kind));
  return compile([...skills.flatMap((name) => skillFiles(root, `skills/${name}`)), ...others], root, gates);
}

export const catalogJson = (entries: readonly Entry[]): string => `${JSON.stringify(entries)}\n`;

export function withProjectPlaybooks(shipped: readonly Entry[], root: string, gates: readonly GateRule[]): Catalog {
  const { entries, faults } = compile(filesIn(root, PROJECT_PLAYBOOKS, 'playbook'), root, gates, shipped);
  const sound = entries.filter(({ path }) => !faults.some((fault) => fault.path === path && isError(fault)));
  return { entries: [...besides(shipped, sound), ...sound], faults };
}

/** The compiler's checks on one file, for `pawl lint`. */
export function lintContent(
  kind: 'skill' | 'playbook',
  { path, text, root, gates = [] }: { path: string; text: string; root: string; gates?: readonly GateRule[] },
): Finding[] {
  const faults: FileFinding[] = [];
  const read = readEntry(kind, resolve(root, path), text, faults, gates);
  checkReferences(read, [...loadCatalog(root, gates).entries, read.entry], root);
  // A user's skill may use any key that its host knows, and is not held to Pawl's own budgets.
  const advisory = ({ rule, message }: Finding): boolean =>
    kind === 'skill' && (rule === 'content/budget' || message.includes('is not a known key'));
  return faults.map(({ path: _, ...finding }) => (advisory(finding) ? { ...finding, severity: 'warning' } : finding));
}
