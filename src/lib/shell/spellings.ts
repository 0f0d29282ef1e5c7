import { byProgram } from './options';

export const PACKAGE_MANAGERS = new Set(['npm', 'pnpm', 'yarn']);

/** Options that change how much a runner says, or how soon it gives up, and never which tests it runs. */
const ONLY_OUTPUT = byProgram({
  'npm pnpm yarn': /^(--silent|-s)$/,
  pytest: /^(-[qvxs]+|-r\w+|--(quiet|verbose|no-header|exitfirst|(tb|color|maxfail|durations)=\w+))$/,
  python: /^(-[vq]|--verbose)$/,
  go: /^(-v|-count=1)$/,
  cargo: /^(-q|--quiet)$/,
});

/** One spelling for the many ways to run the same tests. */
export function plainWords(words: readonly string[]): string[] {
  const line = [...words];
  if (/(^|\/)python[\d.]*$/.test(line[0] ?? '')) line[0] = 'python';
  if (line[0] === 'python' && line[1] === '-m' && line[2] === 'pytest') line.splice(0, 2);
  if (/\/pytest$/.test(line[0] ?? '')) line[0] = 'pytest';
  const [program = '', ...args] = line;
  const isRunner = program !== 'python' || args[1] === 'unittest';
  const noise = isRunner ? ONLY_OUTPUT.get(program) : undefined;
  const kept = args.filter((arg) => !noise?.test(arg));
  if (PACKAGE_MANAGERS.has(program)) {
    if (/^run(-script)?$/.test(kept[0] ?? '') && kept[1] === 'test') kept.shift();
    if (kept[0] === 't') kept[0] = 'test';
  }
  return [program, ...kept];
}
