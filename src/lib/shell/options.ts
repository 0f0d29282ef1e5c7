export const names = (list: string): ReadonlySet<string> => new Set(list.match(/\S+/g));

export const isOption = (word: string): boolean => word.length > 1 && word.startsWith('-');

export const beforeDashes = (args: readonly string[]): readonly string[] =>
  args.includes('--') ? args.slice(0, args.indexOf('--')) : args;

/** Whether the next word is this option's value. In a cluster such as `-am`, that is up to the last letter. */
const takesValue = (option: string, valued: ReadonlySet<string>): boolean =>
  valued.has(option) ||
  (/^-[a-zA-Z]{2,}$/.test(option) && [...option].findIndex((letter) => valued.has(`-${letter}`)) === option.length - 1);

/** What follows the leading options. `valued` names those that take the next word. */
export function afterOptions(args: readonly string[], valued: ReadonlySet<string> = new Set()): readonly string[] {
  let at = 0;
  while (isOption(args[at] ?? '') && args[at] !== '--') at += takesValue(args[at] ?? '', valued) ? 2 : 1;
  return args.slice(args[at] === '--' ? at + 1 : at);
}

export interface Arguments {
  /** Each option by itself: `-rf` is `-r` and `-f`, and `--name=value` is `--name`. */
  readonly options: ReadonlySet<string>;
  readonly operands: readonly string[];
  /** Whether any of these options, separated by spaces, was given. */
  readonly has: (list: string) => boolean;
  /** The values given to any of these options. */
  readonly values: (list: string) => string[];
}

/** Reads arguments the way getopt does, with options anywhere before `--`. Git and GNU tools let long ones be `shortened`. */
export function readArguments(args: readonly string[], valuedList = '', { shortened = false } = {}): Arguments {
  const valued = names(valuedList);
  const given: [string, string | undefined][] = [];
  let operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    if (word === '--') {
      operands = operands.concat(args.slice(at + 1));
      break;
    }
    if (!isOption(word)) operands.push(word);
    else if (word.startsWith('--')) {
      const [name = '', ...value] = word.split('=');
      given.push([name, value.length > 0 ? value.join('=') : valued.has(name) ? args[++at] : undefined]);
    } else {
      for (let n = 1; n < word.length; n++) {
        const name = `-${word[n]}`;
        given.push([name, valued.has(name) ? word.slice(n + 1) || args[++at] : undefined]);
        if (valued.has(name)) break;
      }
    }
  }
  const options = new Set(given.map(([name]) => name));
  const isAmong = (list: string, name: string): boolean =>
    list.split(/\s+/).some((whole) => whole === name || (shortened && /^--./.test(name) && whole.startsWith(name)));
  return {
    options,
    operands,
    has: (list) => [...options].some((name) => isAmong(list, name)),
    values: (list) => given.flatMap(([name, value]) => (isAmong(list, name) && value !== undefined ? [value] : [])),
  };
}

/** The word after any of these options, or after its `=`, for a program whose other options are not known. */
export function valuesAfter(args: readonly string[], list: string): string[] {
  const wanted = names(list);
  return args.flatMap((word, at) => {
    const [name = '', ...value] = word.split('=');
    return wanted.has(name) ? (value.length > 0 ? [value.join('=')] : args.slice(at + 1, at + 2)) : [];
  });
}

/** A table whose keys list programs, separated by spaces, as a map from each program. */
export const byProgram = <Value>(table: Readonly<Record<string, Value>>): ReadonlyMap<string, Value> =>
  new Map(Object.entries(table).flatMap(([list, value]) => list.split(' ').map((name) => [name, value] as const)));
