import { type FileFinding, findingLine, isError, UsageError } from '../../lib/problem';
import { didYouMean } from '../../lib/text/nearest';
import type { Step } from '../ledger/schema';
import type { FrontMatter } from './front-matter';

/** A `reference` is a skill's side file, named `SKILL/FILE`. */
export type ContentKind = 'skill' | 'playbook' | 'principle' | 'agent' | 'reference';

export interface Entry {
  readonly kind: ContentKind;
  readonly name: string;
  readonly path: string;
  readonly front: FrontMatter;
  readonly body: string;
  /** A playbook's text before its first step. */
  readonly intro: string;
  readonly steps: readonly Step[];
}

export interface Catalog {
  readonly entries: readonly Entry[];
  /** Faults in the project's own playbooks. One with an error is left out, and the others still work. */
  readonly faults: readonly FileFinding[];
}

const plainName = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/^\/?(pawl:)?|\.md$/g, '')
    .replace(/[\s_]+/g, '-');

const answersTo = (name: string) => (entry: Entry) =>
  entry.name === name || (entry.front.aliases?.includes(name) ?? false);

export function lookUp(entries: readonly Entry[], name: string): Entry | undefined {
  const plain = plainName(name);
  return entries.find(answersTo(plain)) ?? entries.find(answersTo(plain.replace(/^principle-/, '')));
}

function required(catalog: Catalog, entries: readonly Entry[], name: string, what: string): Entry {
  const plain = plainName(name);
  const faults = catalog.faults.filter((fault) => isError(fault) && fault.path.toLowerCase().endsWith(`/${plain}.md`));
  const lines = faults.map((fault) => findingLine(fault.path, fault));
  if (lines.length > 0) throw new UsageError(`${lines.join('\n')}\nMend it, then \`pawl compile\`.`);
  const entry = lookUp(entries, name);
  if (entry) return entry;
  const names = entries.map((each) => each.name);
  throw new UsageError(`There is no ${what} named ${name}.${didYouMean(plain, names)} \`pawl show\` lists the names.`);
}

export const findEntry = (catalog: Catalog, name: string): Entry =>
  required(catalog, catalog.entries, name, 'skill, playbook or principle');

export function findPlaybook(catalog: Catalog, name: string): Entry {
  const playbooks = catalog.entries.filter(({ kind }) => kind === 'playbook');
  const other = lookUp(playbooks, name) ? undefined : lookUp(catalog.entries, name);
  if (other)
    throw new UsageError(`${other.name} is a ${other.kind}, not a playbook. Read it with \`pawl show ${other.name}\`.`);
  return required(catalog, playbooks, name, 'playbook or file');
}
