import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Entry, lookUp } from '../../../core/content/catalog';
import { didYouMean } from '../../../lib/text/nearest';
import { isListed, lineOf, type ReadEntry } from '../read-entry';

const NAME = '([a-z0-9][a-z0-9/-]*[a-z0-9])';
const SHOWN = new RegExp(`\\bpawl show ((?:${NAME} ?)+)(?=\`|$)|\\bpawl show ${NAME}`, 'g');
const STARTED = new RegExp(`\\bpawl start ${NAME}(?![\\w./-])`, 'g');
const PREFIXED = new RegExp(`\\bpawl:${NAME}`, 'g');
const CALLED = new RegExp(
  `\\b(?:[Ii]nvoke|[Cc]all|[Uu]se|[Ll]oad)(?: the)? (?:skill (?:\`|pawl:)(?:pawl:)?${NAME}|\`(?:pawl:)?${NAME}\` skill|pawl:${NAME}|(?:pawl:)?([a-z0-9]+(?:-[a-z0-9]+)+) skill)|\\b[Ii]nvoke \`(?:pawl:)?${NAME}\`|\\bSkill(?: tool with |\\()["\`]?(?:pawl:)?${NAME}`,
  'g',
);
const INVOKED_BY_NAME = /\b(?:[Ii]nvoke|[Cc]all)(?: the)? `?([a-z-]+)`? skill/g;
const LINK = /\]\((?!\w+:|#)([^)#\s]+)/g;

/** The indexes that `pawl show` generates. */
const INDEXES = ['skills', 'playbooks', 'principles'];

/** Reports each name or link in a file that leads nowhere, and each call to a skill that the host would refuse. */
export function checkReferences({ entry, markdown, report }: ReadEntry, all: readonly Entry[], root: string): void {
  const resolves = (name: string, line: number, among = all): Entry | undefined => {
    const found = lookUp(among, name);
    if (found) return found;
    const names = among.map((each) => each.name);
    report('content/reference', line, `${name} does not resolve.${didYouMean(name, names)}`, 'Use a name that exists.');
    return undefined;
  };
  const playbooks = all.filter(({ kind }) => kind === 'playbook');
  for (const name of entry.front.includes ?? []) resolves(name, lineOf(markdown, 'includes'));
  markdown.lines.forEach((text, n) => {
    const line = n + 1;
    const found = (pattern: RegExp, within = text): string[] =>
      [...within.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? '');
    for (const name of found(SHOWN).flatMap((names) => names.trim().split(' ')))
      if (!INDEXES.includes(name)) resolves(name, line);
    for (const name of found(STARTED)) resolves(name, line, playbooks);
    if (markdown.inFence(line)) return;
    const called = new Set([...found(CALLED), ...found(INVOKED_BY_NAME).filter((name) => lookUp(all, name))]);
    for (const name of found(PREFIXED)) if (!called.has(name)) resolves(name, line);
    for (const name of called) {
      const skill = resolves(name, line);
      const refused = `${name} is hidden from the model, so the host refuses a call to it.`;
      if (skill && !isListed(skill)) report('content/hidden-skill', line, refused, `Say \`pawl show ${name}\`.`);
    }
    for (const link of found(LINK, text.replace(/`[^`]*`/g, ''))) {
      if (!existsSync(resolve(root, dirname(entry.path), link)))
        report('content/reference', line, `The link ${link} does not resolve.`, 'Link to a file that exists.');
    }
  });
}

/** A skill may have a playbook of its own name beside it. Any other name, or alias, belongs to one file. */
export function checkNames(read: readonly ReadEntry[], others: readonly Entry[]): void {
  const namesOf = ({ name, front }: Entry): string[] => [name, ...(front.aliases ?? [])];
  const owners = new Map(others.flatMap((entry) => namesOf(entry).map((name) => [name, entry] as const)));
  for (const { entry, markdown, report } of read) {
    for (const name of namesOf(entry)) {
      const owner = owners.get(name);
      const ownPlaybook = owner?.kind === 'skill' && dirname(owner.path) === dirname(entry.path);
      const line = markdown.lines.findIndex((text) => text.includes(name)) + 1 || 1;
      if (owner && !ownPlaybook)
        report('content/name', line, `The name ${name} clashes with ${owner.path}.`, 'Rename one of them.');
      else if (!owner) owners.set(name, entry);
    }
  }
}
