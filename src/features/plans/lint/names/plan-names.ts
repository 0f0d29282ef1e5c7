import { whereSays } from '../../../../lib/languages/words';
import { type Passage, spansOf } from '../../read/prose';
import { definedBy } from '../code-shapes';
import type { Subject } from '../rule';
import type { Snippet } from '../snippet';
import type { Language } from './built-in';
import { javascriptNames, pythonNames } from './parse';
import { type Names, scanNames } from './scan';

interface Parsed extends Names {
  readonly snippet: Snippet;
  readonly language: Language;
}

/** What a whole plan defines and uses. */
export interface PlanNames {
  readonly parsed: readonly Parsed[];
  /** Each name that its code or its interfaces define, with the id of the first task to do so. */
  readonly defined: ReadonlyMap<string, string>;
  readonly members: ReadonlyMap<string, string>;
  /** Those among both that can be called. */
  readonly functions: ReadonlySet<string>;
  readonly imported: ReadonlySet<string>;
  /** Names that steps without code, or blocks in other languages, speak of. */
  readonly mentioned: ReadonlySet<string>;
}

/** Parsing takes far longer than any other rule, so a plan of extraordinary size is checked only this far. */
const MOST_CODE_CHARS = 300_000;

export const consumes = ({ role, text }: Passage): boolean =>
  role === 'interfaces' && whereSays('consumes', text.replace(/^[*_]+/, '')) === 0;

export const identifiers = (text: string): string[] => text.match(/[A-Za-z_$][\w$]*/g) ?? [];

const calledIn = (text: string): string[] =>
  text.match(/(?<=\bclass )\w+|\b\w+(?= ?(?:[(<]|[=:] ?(?:async|function|\(|\w+ =>)))/g) ?? [];

function languageOf({ block, path = '' }: Snippet): Language | undefined {
  const tag = block.language || path.replace(/.*\./, '');
  if (/^(?:py|python3?)$/.test(tag)) return 'python';
  return /^(?:[cm]?[jt]sx?|javascript|typescript|node)$/.test(tag) ? 'javascript' : undefined;
}

/** Every JavaScript, TypeScript and Python block, after a first look. */
export const scanned = ({ snippets }: Subject): Parsed[] =>
  snippets.flatMap((snippet) => {
    const language = languageOf(snippet);
    return language ? [{ ...scanNames(snippet), snippet, language }] : [];
  });

/** The same blocks, with those that use one of the names parsed. Any that is too long for that keeps no uses. */
export function parsedFor(wanted: ReadonlySet<string>, blocks: readonly Parsed[]): Parsed[] {
  let room = MOST_CODE_CHARS;
  return blocks.map((each) => {
    const { snippet, language, uses } = each;
    if (!uses.some(({ name }) => wanted.has(name))) return each;
    room -= snippet.block.code.length;
    if (room < 0) return { ...each, uses: [] };
    const names = (language === 'python' ? pythonNames : javascriptNames)(snippet.block.code);
    // Outside its class, a method reads as a call and its parameters as uses.
    const openers = names.broken ? snippet.rows.filter(definedBy).flatMap(({ code }) => identifiers(code)) : [];
    return { ...each, ...names, defined: [...names.defined, ...openers] };
  });
}

export function planNames({ snippets, tasks }: Subject, parsed: readonly Parsed[]): PlanNames {
  const offers = (passage: Passage): boolean => passage.role === 'interfaces' && !consumes(passage);
  const spanned = ({ text }: Passage): string[] => spansOf(text).flatMap(identifiers);
  const offered = tasks.flatMap(({ id, passages }) =>
    passages.filter(offers).map((each) => ({ id, names: spanned(each), text: each.text })),
  );
  const inCode = (kind: 'defined' | 'members') =>
    parsed.map((each) => ({ id: each.snippet.task.id, names: each[kind] }));
  const firstTasks = (definers: readonly { id: string; names: string[] }[]): Map<string, string> => {
    const ids = new Map<string, string>();
    for (const { id, names } of definers) for (const name of names) if (!ids.has(name)) ids.set(name, id);
    return ids;
  };
  const spoken = tasks
    .flatMap(({ steps }) => steps)
    .flatMap(({ passages, blocks }) =>
      passages.filter((each) => consumes(each) || (each.role === 'text' && !blocks[0])),
    );
  const foreign = snippets.flatMap((snippet) => (languageOf(snippet) ? [] : identifiers(snippet.block.code)));
  const texts = [...parsed.map(({ snippet }) => snippet.block.code), ...offered.map(({ text }) => text)];
  return {
    parsed,
    defined: firstTasks([...inCode('defined'), ...offered]),
    members: firstTasks(inCode('members')),
    functions: new Set(texts.flatMap(calledIn)),
    imported: new Set(parsed.flatMap(({ uses }) => uses).flatMap(({ name, how }) => (how === 'import' ? name : []))),
    mentioned: new Set([...foreign, ...spoken.flatMap(spanned)]),
  };
}
