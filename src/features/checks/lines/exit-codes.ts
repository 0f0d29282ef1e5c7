import type { SimpleCommand } from '../../../lib/shell/syntax';
import type { Link } from './chain';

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
