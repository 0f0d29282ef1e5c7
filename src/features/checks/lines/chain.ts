import { resolve } from 'node:path';
import { type PipelineNode, parse, type Statement } from 'unbash';
import { parseShell, type SimpleCommand } from '../../../lib/shell/syntax';

/** One pipeline of a shell line. */
export interface Link {
  /** What joins it to the link before. */
  readonly joiner: ';' | '&&' | '||';
  /** Empty where its exit code and effects cannot be followed: a loop, a negation, a background job. */
  readonly stages: readonly SimpleCommand[];
  /** The folder that it runs in. Undefined after a `cd` that only the shell can follow. */
  readonly dir: string | undefined;
  readonly text: string;
}

export interface Folders {
  readonly cwd: string;
  /** The top of the checkout that holds a folder. */
  readonly top: (folder: string) => string | undefined;
  readonly realPath: (path: string) => string;
}

/** After one of these, a later command may not run, or may not be what its name says. */
const SUBVERTS = /^(exit|return|exec|alias|trap|eval|hash|enable|pushd|popd)$/;

function enter(dir: string | undefined, target: string, { top, realPath }: Folders): string | undefined {
  const [atTop, below = ''] = target.match(/^\$\(git rev-parse --show-toplevel\)(?:\/(.*))?$/) ?? [];
  const from = dir && atTop ? top(dir) : dir;
  const path = atTop ? below || '.' : target;
  return /^-?$|^~|[$`*?]/.test(path) || !(from || path.startsWith('/'))
    ? undefined
    : realPath(resolve(from ?? '/', path));
}

/** A line as a flat list of pipelines, in the order in which they run. Undefined if it cannot be followed at all. */
export function chainOf(line: string, folders: Folders): Link[] | undefined {
  const { broken, definesFunction, commands } = parseShell(line);
  if (broken || definesFunction || commands.some(({ words }) => SUBVERTS.test(words[0] ?? ''))) return undefined;
  const links: Link[] = [];
  let dir: string | undefined = folders.cwd;

  function add(node: PipelineNode, joiner: Link['joiner']): void {
    const nodes = node.type === 'Pipeline' ? node.commands : [node];
    const negated = node.type === 'Pipeline' && node.prefixes.some(({ type }) => type === 'Negation');
    const [only] = nodes;
    if (!negated && nodes.length === 1 && only?.type === 'Subshell' && only.body.commands.length === 1) {
      const outer = dir;
      addAll(only.body.commands, joiner);
      dir = outer;
      return;
    }
    const simple = nodes.flatMap(({ type, pos, end }) =>
      type === 'Command' ? (parseShell(line.slice(pos, end)).commands[0] ?? []) : [],
    );
    const stages = negated || simple.length < nodes.length ? [] : simple;
    links.push({ joiner, stages, dir, text: line.slice(node.pos, node.end) });
    const [program, ...args] = stages[0]?.words ?? [];
    if (program === 'cd' && stages.length === 1) dir = enter(dir, args.at(-1) ?? '', folders);
  }

  function addAll(statements: readonly Statement[], first: Link['joiner']): void {
    for (const { command, background } of statements) {
      if (background) links.push({ joiner: first, stages: [], dir, text: '' });
      else if (command.type !== 'AndOr') add(command, first);
      else for (const [n, part] of command.commands.entries()) add(part, command.operators[n - 1] ?? first);
    }
  }

  addAll(parse(line).commands, ';');
  return links;
}
