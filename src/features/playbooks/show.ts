import { type Catalog, type Entry, findEntry } from '../../core/content/catalog';

/** A playbook beside a skill is that skill's own business. */
const ofKind = ({ entries }: Catalog, kind: string): Entry[] =>
  entries.filter((entry) => entry.kind === kind && !entry.path.endsWith('.playbook.md'));

const GROUPS = ['core', 'architecture', 'verification', 'delegation', 'meta'];

/** One line for each skill, playbook or principle, or undefined if `name` is not that of an index. */
export function indexText(catalog: Catalog, name: string): string | undefined {
  const line = (entry: Entry): string => `- ${entry.name}: ${entry.front.description}`;
  if (name === 'skills' || name === 'playbooks') return ofKind(catalog, name.slice(0, -1)).map(line).join('\n');
  if (name !== 'principles') return undefined;
  const principles = ofKind(catalog, 'principle');
  const inGroup = (group: string): string[] => principles.filter(({ front }) => front.group === group).map(line);
  return GROUPS.flatMap((group) => [`${group}:`, ...inGroup(group)]).join('\n');
}

export function allNames(catalog: Catalog): string {
  const namesOf = (kind: string): string[] => ofKind(catalog, kind).map(({ name }) => name);
  return ['skill', 'playbook', 'principle'].map((kind) => `${kind}s: ${namesOf(kind).join(', ')}`).join('\n\n');
}

/** An entry and those that it includes. */
export function withIncludes(catalog: Catalog, name: string): Entry[] {
  const entry = findEntry(catalog, name);
  return [entry, ...(entry.front.includes ?? []).map((included) => findEntry(catalog, included))];
}

/** The host fills in a skill's arguments; read through the CLI there are none. */
export const entryText = ({ body }: Entry): string => body.replace(/^.*\$ARGUMENTS.*\n*/gm, '').trim();
