import { type Command, type ParsedScript, parse, type Statement, type Word } from 'unbash';

export interface SimpleCommand {
  /** The program and its arguments, unquoted. Expansions stay as written. */
  readonly words: readonly string[];
  /** `NAME=value` assignments before the program. */
  readonly env: readonly string[];
  /** The files that its output is redirected to. */
  readonly writes: readonly string[];
}

/** A top-level statement: pipelines joined by `&&` or `||`. A stage is undefined where it is no simple command. */
export interface ShellStatement {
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

const wordText = (word: Word | { readonly type: 'Assignment'; readonly text: string }): string =>
  word.type === 'Word' ? word.value : word.text;

const simple = (node: Command): SimpleCommand => ({
  words: node.name ? [node.name, ...node.args].map(wordText) : [],
  env: node.prefix.flatMap((part) => (part.type === 'Assignment' ? [part.text] : [])),
  writes: node.redirects.flatMap((redirect) =>
    redirect.type === 'Redirect' && redirect.operator.includes('>') && redirect.operator !== '>&' && redirect.target
      ? [redirect.target.value]
      : [],
  ),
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

export function parseShell(line: string): ShellSyntax {
  const script: ParsedScript = parse(line);
  const commands: SimpleCommand[] = [];
  const seen = { broken: false, definesFunction: false };
  const pending: unknown[] = [script];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== 'object' || node === null) continue;
    if (Array.isArray(node)) {
      for (const child of node.toReversed()) pending.push(child);
      continue;
    }
    const fields = node as Record<string, unknown>;
    if (fields.type === 'Command') commands.push(simple(node as Command));
    if (fields.type === 'Function') seen.definesFunction = true;
    if (fields.type === 'Script' && (node as ParsedScript).errors?.length) seen.broken = true;
    pending.push(CHILDREN.flatMap((key) => (fields.type === 'Command' && key === 'redirects' ? [] : [fields[key]])));
  }
  return { ...seen, commands, statements: script.commands.map(statement) };
}
