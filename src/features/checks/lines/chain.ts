import { resolve } from 'node:path';
import { type PipelineNode, parse, type Statement } from 'unbash';
import type { Facts } from '../../../core/run/facts';
import { isPlainLine, parseShell, type SimpleCommand } from '../../../lib/shell/syntax';

const programOf = (link: Link | undefined): string => link?.stages[0]?.words[0] ?? '';

/** It prepares the shell or prints a remark, and is taken never to fail. */
export const isIdle = (link: Link): boolean =>
  link.stages.length === 1 && /^(cd|export|source|\.|set|echo|true|unset|)$/.test(programOf(link));

/** What an `echo` by itself prints. */
const echoed = (link: Link | undefined): string | undefined =>
  programOf(link) === 'echo' && link?.stages.length === 1 ? link.stages[0]?.words.slice(1).join(' ') : undefined;

/** The exit code in a remark such as `echo "exit: $?"`. */
function printedCode(remark: string, variable: string, output: string): number | undefined {
  const [start = '', end] = remark.split(variable);
  if (end === undefined) return undefined;
  const codes = output
    .split('\n')
    .map((line) => line.trim())
    .flatMap((line) =>
      line.startsWith(start) && line.endsWith(end) ? line.slice(start.length, line.length - end.length) : [],
    );
  const last = codes.findLast((code) => /^\d{1,3}$/.test(code));
  return last === undefined ? undefined : Number(last);
}

export interface Ending {
  /** Absent where the host does not show it. */
  readonly exit: number | undefined;
  readonly output: string;
  readonly pipefail?: boolean;
}

/** The exit code of the first command of one link, where the line's exit code or its remarks give it away. */
export function exitOf(links: readonly Link[], at: number, { exit, output, pipefail }: Ending): number | undefined {
  const [link, later] = [links[at], links.slice(at + 1)];
  if (!link || link.joiner === '||') return undefined;
  const earlier = links.slice(0, at);
  const strict =
    pipefail || earlier.some(({ stages }) => /^set -\w*o pipefail$/.test(stages[0]?.words.join(' ') ?? ''));
  const viewers = link.stages.slice(1).map(({ words }) => words[0] ?? '');
  const shows = viewers.length === 0 || strict;
  const chain = links.slice(
    links.findLastIndex(({ joiner }, n) => n <= at && joiner === ';'),
    at,
  );
  // A failure is this command's only if nothing else that the code speaks for can fail.
  const its = (code: number | undefined, others: readonly Link[]): number | undefined =>
    code === 0 || (others.every(isIdle) && viewers.every((name) => /^(tail|tee|cat)$/.test(name))) ? code : undefined;
  if (shows && later.every(({ joiner }) => joiner === '&&')) return its(exit, [...chain, ...later]);
  const [next, last] = [echoed(later[0]), echoed(later[1])];
  if (next !== undefined && later[0]?.joiner === ';' && later.length === 1) {
    const code = printedCode(next, '${PIPESTATUS[0]}', output) ?? (shows ? printedCode(next, '$?', output) : undefined);
    return its(code, chain);
  }
  if (!shows || !next || !last || next === last || `${later.map(({ joiner }) => joiner)}` !== '&&,||') return undefined;
  const lines = output.split('\n').map((line) => line.trim());
  return lines.includes(last) ? its(1, chain) : lines.includes(next) ? 0 : undefined;
}

/** Whether a runner's closing totals, and any word of a failure beside them, get through a command. */
export function keepsTotals({ words: [program, ...args] }: SimpleCommand, output: string): boolean {
  if (program === 'tail' || program === 'tee' || program === 'cat') return true;
  if (program === 'head') return output.trimEnd().split('\n').length < Number(args.join(' ').match(/\d+/)?.[0] ?? 10);
  const words = args.filter((word) => !/^-[Ei]+$/.test(word)).flatMap((word) => word.split(/\\?\|/));
  const letsFailuresThrough =
    words.some((word) => /^\^?\(?fail(ed)?\)?$/.test(word)) && !words.some((word) => word.startsWith('-'));
  // What a search leaves out cannot be known, so the totals must say outright that nothing failed.
  return (
    /^e?grep$/.test(program ?? '') &&
    letsFailuresThrough &&
    /\bfail 0\b|\b0 failed|^=* ?\d+ passed.* in \d/m.test(output)
  );
}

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

/** After one of these, a later command may not run, or may not be what its name says. */
const SUBVERTS = /^(exit|return|exec|alias|trap|eval|hash|enable|pushd|popd)$/;

function enter(dir: string | undefined, target: string, facts: Facts): string | undefined {
  const [atTop, below = ''] = target.match(/^\$\(git rev-parse --show-toplevel\)(?:\/(.*))?$/) ?? [];
  const from = dir && atTop ? facts.repoAt(dir)?.root : dir;
  const path = atTop ? below || '.' : target;
  return /^-?$|^~|[$`*?]/.test(path) || !(from || path.startsWith('/'))
    ? undefined
    : facts.realPath(resolve(from ?? '/', path));
}

/** A line as a flat list of pipelines, in the order in which they run. Undefined if it cannot be followed at all. */
export function chainOf(line: string, cwd: string, facts: Facts): Link[] | undefined {
  const { broken, definesFunction, commands } = parseShell(line);
  if (broken || definesFunction || commands.some(({ words }) => SUBVERTS.test(words[0] ?? ''))) return undefined;
  // The parser takes a millisecond to load.
  if (isPlainLine(line)) return [{ joiner: ';', stages: commands, dir: cwd, text: line }];
  const links: Link[] = [];
  let dir: string | undefined = cwd;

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
    if (program === 'cd' && stages.length === 1) dir = enter(dir, args.at(-1) ?? '', facts);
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
