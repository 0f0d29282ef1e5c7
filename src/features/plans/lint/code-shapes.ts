import type { Row, Snippet } from './snippet';

const KEYWORDS = /^(if|for|while|switch|catch|match|return|else|try|with|when|guard|do|elif|except|await|new|throw)$/;
const DEFINERS = [
  /\b(?:function\*?|def|fn|fun|func(?: \([^)]*\))?|class|sub) +([\w$]+)/,
  /([\w$]+)(?::[^=]{1,80})? ?[=:] ?(?:async )?(?:function\b|(?:\([^)]*\)[^=]{0,80}|\w+ )=>)/,
  /([\w$]+)(?:<[^>]*>)?\([^;]*\)[^;=]{0,80}\{\s*\}?$/,
];

/** The function or class that a row opens. */
export const definedBy = ({ code }: Row): string | undefined =>
  /[({:]|^def /.test(code)
    ? DEFINERS.map((pattern) => code.match(pattern)?.[1]).find((name) => name && !KEYWORDS.test(name))
    : undefined;

/** The row that names the function which a row is directly inside, also where its parameters take several lines. */
export function functionAround({ parent }: Row): Row | undefined {
  if (!parent || !/^[){]/.test(parent.code)) return parent && definedBy(parent) ? parent : undefined;
  const opener = parent.previous;
  return opener && (definedBy(opener) || /\w\(/.test(opener.code)) ? opener : undefined;
}

const NOTHING =
  /^(?:pass|\.\.\.|…|return(?: (?:null|nil|None|undefined|false|true|0|""|''|\[\]|\{\}))?(?: as \w+)?|Ok\(\(\)\)|[rf]?""".*|'''.*|[})\]]*|end)[;,]?$/i;
const UNIMPLEMENTED = /^(?:raise NotImplemented|throw new NotImplemented|(?:todo|unimplemented)!|TODO\()/;

export const isUnimplemented = ({ code }: Row): boolean => UNIMPLEMENTED.test(code);

/** A row that does no work: a comment, a docstring, `pass`, an empty return. */
export const doesNothing = (row: Row): boolean => NOTHING.test(row.code) || isUnimplemented(row);

const TEST_OPENERS =
  /^(?:x?it|test|Deno\.test)(?:\.(?:only|skip|todo|concurrent))?\( ?['"`]|^(?:async )?def test_?\w*\(|^func [Tt]est\w*\(|^(?:it|test|specify) ['"].* do$|^(?:public )?function test\w+\(|^@Test\b.*\b(?:func|fun|void) /;
const TEST_MARK = /^(?:#\[(?:\w+::)?(?:rs)?test\b|@Test\b|\[(?:Fact|Test|TestMethod|Theory)\b)/;

export interface Test {
  readonly opener: Row;
  readonly body: readonly Row[];
}

export function testsIn({ rows }: Snippet): Test[] {
  const tests: { opener: Row; body: Row[] }[] = [];
  let open: (typeof tests)[number] | undefined;
  let marked = false;
  for (const row of rows) {
    if (open && row.indent > open.opener.indent) open.body.push(row);
    // `) {` or `{` at the opener's own depth only ends its parameters.
    else if (open && /^(\).*[{:]|\{)$/.test(row.code)) open.body = [];
    else {
      const opens: boolean = TEST_OPENERS.test(row.code) || (marked && /^[^#@[]/.test(row.code));
      marked = !opens && (marked || TEST_MARK.test(row.code));
      open = opens ? { opener: row, body: [] } : undefined;
      if (open) tests.push(open);
    }
  }
  return tests;
}

const lastShown = new WeakMap<readonly Snippet[], Map<string | undefined, number>>();

/** Whether a later block gives the function again, so that this one is a first stage. */
export function isShownLater(snippets: readonly Snippet[], { block }: Snippet, name: string | undefined): boolean {
  const lines =
    lastShown.get(snippets) ?? new Map(snippets.flatMap(({ rows }) => rows.map((row) => [definedBy(row), row.line])));
  lastShown.set(snippets, lines);
  return name !== undefined && (lines.get(name) ?? 0) > block.endLine;
}
