import {
  type Assignment,
  type Command,
  type For,
  type ParsedScript,
  type Pipeline,
  parse,
  type Statement,
  type Word,
} from 'unbash';
import { names } from './options';

/** A subshell. What `cd` does in one ends with it. */
export interface Scope {
  readonly outer: Scope | undefined;
}

export interface SimpleCommand {
  /** The program and its arguments, unquoted. Expansions stay as written. */
  readonly words: readonly string[];
  /** `NAME=value` assignments before the program. */
  readonly env: readonly string[];
  /** The files that its output is redirected to. */
  readonly writes: readonly string[];
  /** Those of them that are emptied first. */
  readonly overwrites: readonly string[];
  /** The files that its input is redirected from. */
  readonly reads: readonly string[];
  /** The variables that it gives a value. A loop gives several. */
  readonly sets: readonly { readonly name: string; readonly values: readonly string[] }[];
  /** The text of its here-documents and here-strings. */
  readonly input: string | undefined;
  /** The command whose output is piped into it. */
  readonly from: SimpleCommand | undefined;
  readonly scope: Scope | undefined;
  /** The host or container that it runs on, where that is not this machine. */
  readonly remote?: string;
}

/** A top-level statement: pipelines joined by `&&` or `||`. A stage is undefined where it is no simple command. */
interface ShellStatement {
  readonly pipelines: readonly {
    readonly stages: readonly (SimpleCommand | undefined)[];
    readonly ends: readonly number[];
  }[];
  /** Its exit code may not be that of its commands: it has `||` or `!`, or runs in the background. */
  readonly masked: boolean;
}

export interface ShellSyntax {
  readonly broken: boolean;
  readonly definesFunction: boolean;
  /** Every simple command in source order, those in substitutions, loops and subshells too. */
  readonly commands: readonly SimpleCommand[];
  readonly statements: readonly ShellStatement[];
}

type Surroundings = Pick<SimpleCommand, 'from' | 'scope'>;

const TOP: Surroundings = { from: undefined, scope: undefined };
const MAX_LINE_CHARS = 1_000_000;
const MAX_NESTING = 32;
/** Spares the parser the worst of such lines. */
const PLAINLY_TOO_DEEP = new RegExp(String.raw`(?:\$\( ?){${MAX_NESTING + 1}}`);

const depthOf = (scope: Scope | undefined): number => (scope ? 1 + depthOf(scope.outer) : 0);

const wordText = (word: Word | Assignment): string => (word.type === 'Word' ? word.value : word.text);

const assigned = ({ name, value }: Assignment) => ({
  name,
  values: value.type === 'Word' ? [value.value] : value.elements.map(wordText),
});

function simple(node: Command, around: Surroundings = TOP): SimpleCommand {
  const targets = (operator: RegExp): string[] =>
    node.redirects.flatMap((each) =>
      each.type === 'Redirect' && operator.test(each.operator) && each.target ? [each.target.value] : [],
    );
  const inputs = node.redirects.flatMap((each) =>
    each.type === 'HereDoc' ? [each.body.text] : each.type === 'HereString' ? [each.target?.value ?? ''] : [],
  );
  return {
    words: node.name ? [node.name, ...node.args].map(wordText) : [],
    env: node.prefix.flatMap((part) => (part.type === 'Assignment' ? [part.text] : [])),
    writes: targets(/>\|?$/),
    overwrites: targets(/^&?>\|?$/),
    reads: targets(/^<$/),
    sets: (node.name ? node.args : node.prefix).flatMap((part) => (part.type === 'Assignment' ? [assigned(part)] : [])),
    input: inputs.length > 0 ? inputs.join('\n') : undefined,
    ...around,
  };
}

const NO_COMMAND: SimpleCommand = {
  words: [],
  env: [],
  writes: [],
  overwrites: [],
  reads: [],
  sets: [],
  input: undefined,
  ...TOP,
};

const loopVariable = ({ name, wordlist }: For, around: Surroundings): SimpleCommand => ({
  ...NO_COMMAND,
  ...around,
  sets: [{ name: name.value, values: wordlist?.map(wordText) ?? ['$@'] }],
});

function statement({ command, background }: Statement): ShellStatement {
  const parts = command.type === 'AndOr' ? command.commands : [command];
  return {
    pipelines: parts.map((part) => {
      const stages = part.type === 'Pipeline' ? part.commands : [part];
      return {
        stages: stages.map((stage) => (stage.type === 'Command' ? simple(stage) : undefined)),
        ends: stages.map((stage) => stage.end),
      };
    }),
    masked:
      background === true ||
      (command.type === 'AndOr' && command.operators.includes('||')) ||
      parts.some((part) => part.type === 'Pipeline' && part.prefixes.some((prefix) => prefix.type === 'Negation')),
  };
}

// Some children are lazy getters, which enumerating a node would miss.
const CHILDREN = [
  ...['commands', 'command', 'name', 'prefix', 'suffix', 'redirects', 'target', 'parts', 'script', 'value', 'elements'],
  ...['clause', 'then', 'elif', 'else', 'wordlist', 'word', 'items', 'body', 'expression', 'operation', 'operand'],
  ...['operands', 'left', 'right', 'replacement'],
];

const SUBSHELLS = new Set<unknown>(['Subshell', 'CommandExpansion', 'ProcessSubstitution']);

function stagesOf({ commands }: Pipeline, around: Surroundings): [unknown, Surroundings][] {
  let { from } = around;
  return commands.map((stage) => {
    const own = { from, scope: commands.length > 1 ? { outer: around.scope } : around.scope };
    from = stage.type === 'Command' ? simple(stage, own) : undefined;
    return [stage, own];
  });
}

function walk(script: ParsedScript): Omit<ShellSyntax, 'statements'> {
  const found = { broken: false, definesFunction: false, commands: [] as SimpleCommand[] };
  const pending: [unknown, Surroundings][] = [[script, TOP]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, around] = next;
    if (typeof node !== 'object' || node === null) continue;
    // The parser reads each level's text again, so the cost would grow with the square of the depth.
    if (depthOf(around.scope) > MAX_NESTING) return { ...found, broken: true };
    const fields = node as Record<string, unknown>;
    if (fields.type === 'Command') found.commands.push(simple(node as Command, around));
    if (fields.type === 'For') found.commands.push(loopVariable(node as For, around));
    if (fields.type === 'Function') found.definesFunction = true;
    if (fields.type === 'Script' && (node as ParsedScript).errors?.length) found.broken = true;
    const inner = SUBSHELLS.has(fields.type) ? { ...around, scope: { outer: around.scope } } : around;
    const children: unknown[] = Array.isArray(node)
      ? node
      : CHILDREN.map((key) => (fields.type === 'Command' && key === 'redirects' ? undefined : fields[key]));
    const placed =
      fields.type === 'Pipeline'
        ? stagesOf(node as Pipeline, around)
        : children.filter(Boolean).map((child): [unknown, Surroundings] => [child, inner]);
    for (const child of placed.toReversed()) pending.push(child);
  }
  return found;
}

const UNREADABLE: ShellSyntax = { broken: true, definesFunction: false, commands: [], statements: [] };

// The guard and the check reader ask about the same line, before the command and again after it.
let last: { line: string; syntax: ShellSyntax } | undefined;

export function parseShell(line: string): ShellSyntax {
  if (last?.line !== line) last = { line, syntax: isPlainLine(line) ? plainSyntax(line) : readSyntax(line) };
  return last.syntax;
}

const PLAIN_LINE = /^[\w./][\w./-]*( [\w@%+:,./-][\w@%+:,./=-]*)*$/;
const RESERVED = names(`if then elif else fi for select while until do done case esac in function time coproc
  export declare typeset local readonly alias let eval`);

/** One command, with no quote, operator, expansion or assignment. Many lines are such, and loading the parser is slow. */
export const isPlainLine = (line: string): boolean =>
  line.length < 1000 && PLAIN_LINE.test(line) && !RESERVED.has(line.split(' ')[0] ?? '');

function plainSyntax(line: string): ShellSyntax {
  const commands = [{ ...NO_COMMAND, words: line.split(' ') }];
  const pipelines = [{ stages: commands, ends: [line.length] }];
  return { broken: false, definesFunction: false, commands, statements: [{ pipelines, masked: false }] };
}

function readSyntax(line: string): ShellSyntax {
  if (line.length > MAX_LINE_CHARS || PLAINLY_TOO_DEEP.test(line)) return UNREADABLE;
  try {
    const script = parse(line);
    return { ...walk(script), statements: script.commands.map(statement) };
  } catch (error) {
    // Nesting deeper than the stack.
    if (error instanceof RangeError) return UNREADABLE;
    throw error;
  }
}
