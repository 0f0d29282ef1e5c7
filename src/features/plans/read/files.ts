import { says, whereSays } from '../../../lib/languages/words';
import { fileLabel, type Passage, spansOf } from './prose';

export interface PlanFile {
  readonly verb: 'create' | 'modify' | 'delete' | 'test' | 'read';
  readonly path: string;
  readonly line: number;
  /** The plan allows that it does not exist yet. */
  readonly mayBeNew: boolean;
}

const BARE_NAMES = /^(\.[\w.-]+|[A-Z][a-z]+file|LICENSE|README|CHANGELOG|CODEOWNERS|VERSION)$/;

/** A path without its line range, or undefined for what is no path. */
export function asPath(text: string): string | undefined {
  const path = text
    .slice(0, 300)
    .replace(/(?::{1,2}|#L)[^/]*$/, '')
    .replace(/^\.\//, '');
  if (!path || /[=;"'|]|^-|:\/\/|\(\)|^\S+\s\S+\s\S+\s/.test(path)) return undefined;
  return path.includes('/') || /^[^\s(]+\.[a-z][a-z\d]{0,9}$/.test(path) || BARE_NAMES.test(path) ? path : undefined;
}

/** Takes in names that `isTestFile` does not, such as `PriceTest.cpp`. A wrong yes there would keep code out of a proof. */
export const isTestPath = (path: string): boolean =>
  /(^|\/)(tests?|specs?|__tests__|e2e)\/|(^|\/)test_|[._-](test|spec)s?\.|Tests?\.\w+$/.test(path);

/** The paths that an entry is about. Those in its remark are not. */
function pathsIn(entry: string): string[] {
  const subject =
    entry.replace(/(?<=^|[\s`])\([^)]{0,400}\)|（[^）]{0,400}）/g, ' ').split(/(?<=\S) [—–-]{1,2} |——/)[0] ?? '';
  const spans = spansOf(subject);
  const bare = (): string[] => subject.split(/[\s,、|]+/).filter((word) => /\.\w|\/$|file$/.test(word));
  return (spans.length > 0 ? spans : bare()).flatMap((each) => asPath(each.replace(/^\*\*(.*)\*\*$/, '$1')) ?? []);
}

const VERBS = ['read', 'create', 'modify', 'delete', 'move', 'test'] as const;
const firstVerb = (text: string): (typeof VERBS)[number] | undefined =>
  VERBS.filter((verb) => says(verb, text)).sort((a, b) => whereSays(a, text) - whereSays(b, text))[0];

function filesIn(entry: string, line: number): PlanFile[] {
  const label = fileLabel(entry) ?? '';
  const rest = entry.slice(label.length).trim();
  const paths = pathsIn(rest);
  if (paths.length === 0) return [];
  const remark = rest.replace(/`[^`]*`|\S+[./]\w+/g, ' ');
  const verb = firstVerb(label) ?? firstVerb(remark.trim().slice(0, 12)) ?? 'modify';
  const mayBeNew = !label || says('create', label + remark) || /\b(if|or|optional\w*)\b/i.test(label + remark);
  return paths.map((path, n) => {
    if (verb !== 'move') return { verb, path, line, mayBeNew };
    return { verb: paths.length === 1 ? 'modify' : n < paths.length - 1 ? 'delete' : 'create', path, line, mayBeNew };
  });
}

const BETWEEN_ENTRIES = /[;；](?= ?[^`\s]{1,12}[:： ] ?`)|(?<=`),? (?=[a-z]{4,7}: )/i;

export const filesOf = (passages: readonly Passage[]): PlanFile[] =>
  passages.flatMap(({ role, text, line }) => {
    if (role !== 'files') return [];
    const list = fileLabel(text) ? text : text.replace(/^[^:：`|]{0,60}[:：][*_]{0,2}/, '');
    const entries = list.slice(0, 4000).split(BETWEEN_ENTRIES);
    return entries.flatMap((entry) => filesIn(entry.trim(), line));
  });
