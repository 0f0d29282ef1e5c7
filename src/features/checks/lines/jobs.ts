import { basename, dirname, join } from 'node:path';
import type { NamedCheck } from '../../../core/checks/records';
import type { Facts } from '../../../core/run/facts';
import { orElse } from '../../../lib/problem';
import { afterOptions, isOption, names } from '../../../lib/shell/options';
import { fingerprint } from '../../../lib/text/digest';
import { shellWord } from '../../../lib/text/quote';
import { chainOf } from './chain';

/** What a command comes down to once wrappers are taken off, and package scripts and make targets are opened. */
export interface Job {
  readonly dir: string;
  readonly words: readonly string[];
  /** `NAME=value` pairs that were set for it. */
  readonly env: readonly string[];
  /** A fingerprint of a script that is no plain chain. Only the very same script can stand for it. */
  readonly script?: string;
  /** As it was written, with its wrappers and whatever the line sourced or exported first. */
  readonly text?: string;
}

const MAX_DEPTH = 6;
const VALUED = names('-s -k -n -u -p --signal --kill-after --with --extra --group --python --package');
const WRAPPER =
  /^(rtk( proxy| test| err)?|g?timeout|time|nice|env|cross-env|command|corepack|npx|bunx|(npm|pnpm|yarn|bundle) exec|(uv|poetry|pipenv|pdm) run|python[\d.]* -m(?= (pytest|tox|nox|mypy|ruff)\b))(?= )/;

function unwrap({ dir, words: [path = '', ...args], env }: Job): Job {
  if (/^\w+=/.test(path)) return unwrap({ dir, words: args, env: [...env, path] });
  const program = /(^|\/)\.?bin\/[^/]+$/.test(path) ? basename(path) : path.replace(/^\.\//, '');
  const words = [program.replace(/^python[\d.]*$/, 'python'), ...args];
  const wrapper = words.join(' ').match(WRAPPER)?.[0];
  if (!wrapper) return { dir, words, env };
  const inner = afterOptions(words.slice(wrapper.split(' ').length), VALUED);
  return unwrap({ dir, words: wrapper.endsWith('timeout') ? inner.slice(1) : inner, env });
}

interface Script {
  readonly dir: string;
  readonly lines: readonly string[];
}

function packageScript({ dir, words: [program = '', ...given] }: Job, facts: Facts): Script | undefined {
  if (!/^(npm|pnpm|yarn|bun)$/.test(program)) return undefined;
  const args = given.filter((word) => !/^(--silent|-s)$/.test(word));
  const explicit = /^run(-script)?$/.test(args[0] ?? '');
  const [typed = '', ...rest] = args.slice(Number(explicit));
  // `bun test` is bun's own runner, and npm keeps the options before `--` for itself.
  if ((program === 'bun' && !explicit) || (program === 'npm' && isOption(rest[0] ?? '') && rest[0] !== '--')) return;
  const manifest = facts.read(join(dir, 'package.json'));
  if (manifest === undefined)
    return dir === facts.repoAt(dir)?.root || dir === dirname(dir)
      ? undefined
      : packageScript({ dir: dirname(dir), words: [program, ...given], env: [] }, facts);
  const scripts = orElse(() => JSON.parse(manifest.replace(/^\uFEFF/, '')).scripts ?? {}, {});
  const name = typed === 't' ? 'test' : typed;
  if (typeof scripts[name] !== 'string') return undefined;
  const main = [scripts[name], ...rest.filter((word) => word !== '--').map(shellWord)].join(' ');
  const lines = [scripts[`pre${name}`], main, scripts[`post${name}`]];
  return { dir, lines: lines.filter((line) => typeof line === 'string') };
}

function makeTarget({ dir, words: [program, target = '', ...rest] }: Job, { read }: Facts): Script | undefined {
  if (program !== 'make' || rest.length > 0 || !/^[\w-]+$/.test(target)) return undefined;
  const rule = new RegExp(`^${target} *:(?!=)([^#\\n]*).*((?:\\n\\t.*)*)`, 'm');
  const [found, needs = '', recipe = ''] = read(join(dir, 'Makefile'))?.replaceAll('\r', '').match(rule) ?? [];
  const first = needs.split(/\s+/).flatMap((each) => (each ? `make ${each}` : []));
  // Make ignores the failure of a line that begins with a dash.
  const lines = recipe.split(/(?<!\\)\n\t[@+]*/).filter((line) => line && !line.startsWith('-'));
  return found ? { dir, lines: [...first, ...lines] } : undefined;
}

export function jobsOfCommand(given: Job, facts: Facts, depth = 0): Job[] {
  const job = unwrap(given);
  const script = depth < MAX_DEPTH ? (packageScript(job, facts) ?? makeTarget(job, facts)) : undefined;
  if (!script) return [job];
  const inner = script.lines.map((line) => follow(line, script.dir, facts, job.env, depth + 1));
  const followed = inner.every(Boolean) && !script.lines.some((line) => line.includes('$'));
  if (followed) return inner.flatMap((jobs) => jobs ?? []);
  const words = job.words.filter((word) => !/^(run|--silent|-s)$/.test(word));
  return [{ ...job, dir: script.dir, words, script: fingerprint(script.lines.join('\n')) }];
}

/** Undefined unless the line is a plain chain, which passes only if each of its commands does. */
function follow(line: string, cwd: string, facts: Facts, env: readonly string[], depth: number): Job[] | undefined {
  const links = chainOf(line, cwd, facts);
  if (!links?.every(({ joiner, stages, dir }, n) => dir && stages.length === 1 && (n === 0 || joiner === '&&'))) return;
  return links.flatMap(({ stages: [command], dir = '', text }, n) => {
    if (!command || /^(cd|echo|source|\.)$/.test(command.words[0] ?? '')) return [];
    const first = links.slice(0, n).flatMap((link) => (/^(source|\.|export) /.test(link.text) ? link.text : []));
    const jobs = jobsOfCommand({ dir, words: command.words, env: [...env, ...command.env] }, facts, depth);
    return jobs.map((job) => ({ ...job, text: [...first, job.text ?? text].join(' && ') }));
  });
}

/** What a line comes down to. Nothing, if it is no plain chain. */
export const jobsOf = (line: string, cwd: string, facts: Facts): Job[] => follow(line, cwd, facts, [], 0) ?? [];

/** The jobs that named checks came down to when they were found. */
export const storedJobs = (checks: readonly NamedCheck[], root: string): Job[] =>
  checks.flatMap(({ jobs }) => jobs.map((job) => ({ ...job, dir: join(root, job.dir) })));
