import type { ChangedLine } from '../../lib/diff';

// How test code looks in the common languages. These only choose what to run and excuse what a run has shown.

export const DECLARES_TEST =
  /^\s*(?:(?:await )?(?:t\.|Deno\.)?(?:it|test|describe|suite|context)(?:\.\w+)*\s*[('"`]|(?:async )?def test|class \w*Test|func (?:\(.*\) )?(?:Test|Example|Fuzz)|#\[[\w:]*test|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test)|TEST\w*\(|RUN_TEST|(?:public )?function test|int (?:\w+ )?main\b)/m;
export const ASSERTS =
  /assert|expect|should|\b(?:t|b|require|is)\.[A-Z]\w*\(|\bt\.(?:is|true|false|\w*[eE]qual|throws)|\braises\b|\bthrow\b|\bREQUIRE|\bCHECK|^\s*\/\/ Output:/i;
export const SKIPS =
  /\.(?:skip|todo|only|fails|failing)\b|\b[xf](?:it|describe)\(|\b(?:skip|todo|only): ?(?:true|['"])|\b(?:xfail|expectedFailure|importorskip|SkipTest)\b|\.[sS]kip\w*\(|#\[ignore|@(?:Disabled|Ignore)\b|^\/\/go:build/;
export const IMPORTS =
  /^\s*(?:import\b|from \S+ import\b|(?:pub )?use\b|#include\b|(?:const|let|var) .*\brequire\(|\} from )/;
/** A blank line or a comment that no tool acts on. */
export const SAYS_NOTHING = /^\s*(?:$|\/\/(?!go:| \+build)|#(?: |$)|\/\*(?!.*\*\/\s*\S)|\* |\*\/?$)/;
/** The failure of a test that named something which is not there. */
export const MISSING_NAME =
  /is not a (?:function|constructor)|is not defined|Cannot find (?:module|package)|does not provide an export|ImportError|ModuleNotFoundError|has no attribute|NameError|unexpected keyword argument|undefined method|uninitialized constant/;

/** What can differ between two runs of one test: chance, time, other threads, the network, or files that outlast it. */
export const UNSTEADY =
  /[rR]andom|\brand\b|shuffle|uuid|\bDate(\.now|\(\))|[.:]([nN]ow|today)\(|\btime[.:]|hrtime|[sS]leep|set(Timeout|Interval)|[tT]hread|\bgo func|\b(get)?pid\b|fetch\(|socket|\brequests\.|urlopen|http\.|\b(exists|[sS]tat|mkdir|touch|unlink)(Sync)?\(|(write|append|Write)_?(File|text)|\bopen\(.*, *['"][wax]|tmpdir|gettempdir|\bHOME\b/;

/** The words by which a test's source names it. */
export function titleOf(id: string): string {
  const own = id.replace(/.*(::| > )| #\d+$/g, '');
  return own.match(/\btest_\w+/)?.[0] ?? own.match(/^Test\w+/)?.[0] ?? own;
}

/** A test's lines, up to the next test. */
export function bodyOfTest(source: string, title: string): string {
  const at = source.indexOf(title);
  return at < 0 ? '' : (source.slice(at + title.length).split(DECLARES_TEST)[0] ?? '');
}

const RUST_TESTS =
  /^#\[(?:cfg\(test\)|(?:\w+::)?test\b[^\]]*)\]\s*(?:#\[.*\]\s*)*(?:pub )?(?:async )?(?:mod|fn) (?:.*[;}][ \t\r]*$|[\s\S]*?^\}(?=\s*(?:^[#a-z/]|$(?![\s\S]))))/gm;

/** Rust keeps unit tests in the file that they test. `code` has blank lines in their place. */
export const rustParts = (text = ''): { code: string; tests: string } => ({
  code: text.replace(RUST_TESTS, (tests) => tests.replace(/[^\n]/g, '')),
  tests: text.match(RUST_TESTS)?.join('\n') ?? '',
});

/** Whether each changed line of a Python file lies between the quotes of a docstring. */
export function onlyDocstrings(text = '', lines: readonly ChangedLine[]): boolean {
  // Every string and comment is passed over whole, so that a closing quote is never taken for an opening one.
  const strings = /"""(?:\\[\s\S]|[^\\])*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/g;
  const isDocstring = (at: number): boolean => at < 2 || /:\r?\n[ \t]*r?$/.test(text.slice(Math.max(0, at - 100), at));
  const rows = text
    .replace(strings, (each, at) => (isDocstring(at) ? each.replaceAll('\n', '\n\0') : each))
    .split('\n');
  return lines.every(({ line, text }) => rows[line - 1]?.startsWith('\0') && !text.includes('"""'));
}

interface Language {
  readonly files: RegExp;
  /** Matches each name that a module offers. */
  readonly offers: (text: string) => string[];
  readonly empty: (name: string) => string;
}

const all = (pattern: RegExp) => (text: string) => [...text.matchAll(pattern)].map((match) => match[1] ?? '');
const listed = (pattern: RegExp) => (text: string) =>
  all(pattern)(text).flatMap((list) => all(/(?:^|,)\s*(?:\w+ as )?(\w+)\s*(?=[,:]|$)/g)(list));

const LANGUAGES: readonly Language[] = [
  {
    files: /\.([cm]?[jt]s|[jt]sx)$/,
    offers: (text) => [
      ...all(/^export (?:async |abstract )?(?:function\*?|const(?! enum)|let|class) (\w+)/gm)(text),
      ...all(/^export (default)\b/gm)(text),
      ...listed(/^export \{([^}]*)\}/gm)(text),
    ],
    empty: (name) =>
      name === 'default'
        ? 'export default function () {}'
        : `function empty_${name}() {}\nexport { empty_${name} as ${name} };`,
  },
  {
    files: /\.c?js$/,
    offers: (text) => [
      ...all(/^(?:module\.)?exports\.(\w+) =/gm)(text),
      ...listed(/^module\.exports = \{([^}]*)\}/gm)(text),
    ],
    empty: (name) => `module.exports.${name} ??= function () {};`,
  },
  {
    files: /\.py$/,
    offers: (text) => [
      ...all(/^(?:(?:async )?def |class |(?=[A-Z_]+ =))(\w+)/gm)(text),
      ...listed(/^from \.\S* import ([\w, ]+)/gm)(text),
    ],
    empty: (name) => `globals().setdefault('${name}', lambda *args, **kwargs: None)`,
  },
];

/**
 * Definitions that do nothing, for the names that a module has gained. With them a test of new code gets past its
 * imports, and fails only if it checks what that code does.
 */
export const emptyDefinitions = (path: string, before = '', after = ''): { name: string; text: string }[] =>
  LANGUAGES.filter(({ files }) => files.test(path)).flatMap(({ offers, empty }) => {
    const had = new Set(offers(before));
    return [...new Set(offers(after))].filter((name) => !had.has(name)).map((name) => ({ name, text: empty(name) }));
  });
