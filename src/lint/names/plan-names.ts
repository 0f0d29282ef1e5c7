import { type Passage, spansOf } from '../../plan/prose';
import { whereSays } from '../../plan/words';
import { loadBundle } from '../../plugin/load-bundle';
import { definedBy } from '../code-shapes';
import type { Subject } from '../rule';
import type { Snippet } from '../snippet';
import type { Language } from './built-in';
import type { Names } from './names';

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
const MOST_CODE_CHARS = 1_000_000;

export const consumes = ({ role, text }: Passage): boolean =>
  role === 'interfaces' && whereSays('consumes', text.replace(/^[*_]+/, '')) === 0;

export const identifiers = (text: string): string[] => text.match(/[A-Za-z_$][\w$]*/g) ?? [];

const calledIn = (text: string): string[] =>
  text.match(/(?<=\bclass )\w+|\b\w+(?= ?(?:[(<]|[=:] ?(?:async|function|\(|\w+ =>)))/g) ?? [];

function languageOf({ block, path = '' }: Snippet): Language | undefined {
  const tag = block.language || path.replace(/.*\./, '');
  return /^(?:[cm]?[jt]sx?|javascript|typescript|node)$/.test(tag)
    ? 'javascript'
    : /^(?:py|python3?)$/.test(tag)
      ? 'python'
      : undefined;
}

export function planNames({ snippets, tasks }: Subject): PlanNames {
  const [defined, members] = [new Map<string, string>(), new Map<string, string>()];
  const [imported, mentioned, functions] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const note = (map: Map<string, string>, names: readonly string[], id: string): void => {
    for (const name of names) if (!map.has(name)) map.set(name, id);
  };
  let room = MOST_CODE_CHARS;
  const parsed = snippets.flatMap((snippet): Parsed[] => {
    const { block, rows, task } = snippet;
    const language = languageOf(snippet);
    if (language) room -= block.code.length;
    if (!language || room < 0) {
      for (const name of identifiers(block.code)) mentioned.add(name);
      return [];
    }
    const names = loadBundle<typeof import('../../bundles/javascript')>(language).namesIn(block.code);
    note(defined, names.defined, task.id);
    note(members, names.members, task.id);
    for (const name of calledIn(block.code)) functions.add(name);
    // Outside its class, a method reads as a call and its parameters as uses.
    const openers = names.broken ? rows.filter(definedBy) : [];
    note(
      defined,
      openers.flatMap(({ code }) => identifiers(code)),
      task.id,
    );
    for (const { name, how } of names.uses) if (how === 'import') imported.add(name);
    return [{ ...names, snippet, language }];
  });
  for (const { id, steps } of parsed.length > 0 ? tasks : []) {
    for (const { passages, blocks } of steps) {
      for (const passage of passages) {
        const { role, text } = passage;
        const names = spansOf(text).flatMap(identifiers);
        if (role === 'interfaces' && !consumes(passage)) {
          note(defined, names, id);
          for (const name of calledIn(text)) functions.add(name);
        } else if (role === 'interfaces' || (role === 'text' && blocks.length === 0))
          for (const name of names) mentioned.add(name);
      }
    }
  }
  return { parsed, defined, members, functions, imported, mentioned };
}
