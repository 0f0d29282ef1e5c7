import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { commandNamed } from '../core/rules';
import { noHost } from '../hosts/host';
import { messageOf, Refusal, UsageError } from '../lib/problem';
import { beforeDashes } from '../lib/shell/options';
import { didYouMean } from '../lib/text/nearest';
import type { Command, Outcome, Runtime } from '../system/cli/command';
import { readText } from '../system/files';
import { pluginRoot } from '../system/plugin/folders';
import { writeOut } from '../system/stdio';
import type { Place } from '../system/workspace/gather-facts';
import { openWorkspace } from '../system/workspace/workspace';
import { hooksOffNotice } from './hook/hooks-heard';
import { adapters, setUps } from './hosts';
import { registry } from './registry';

export { manual } from './manual';

const SHARED_OPTIONS = {
  json: 'Print JSON.',
  'run ID': "Act on this run, not the session's.",
  help: 'Print this help.',
};
const EXIT_CODES = 'Exit 0: fine. 1: a rule said no. 2: wrong use or a broken environment.';

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

function helpFor({ name, usage, summary, options }: Command): string {
  const rows = Object.entries({ ...options, ...SHARED_OPTIONS }).map(([flag, help]) => [`--${flag}`, help] as const);
  return [`Usage: pawl ${name} ${usage}`.trim(), summary, table(rows)].join('\n\n');
}

function overview(commands: readonly Command[]): string {
  const rows = commands.map(({ name, summary }) => [name, summary.replace(/\. .*/s, '.')] as const);
  return ['Usage: pawl COMMAND [--json] [--help]', table(rows), EXIT_CODES].join('\n\n');
}

const allCommands = (): Command[] =>
  registry.features.flatMap((feature) => feature.commands ?? []).sort((a, b) => (a.name < b.name ? -1 : 1));

function placeOf({ cwd, env }: Runtime): Place {
  const [inside] = adapters.flatMap((host) => {
    const shell = host.shell(env);
    return shell ? [{ host, ...shell }] : [];
  });
  const programs = () => new Map(setUps().map(({ name, program }) => [name, program]));
  return { registry, programs, cwd, env, host: noHost, session: undefined, maybeSandboxed: true, ...inside };
}

function parse(command: Command, args: readonly string[]) {
  const options = Object.keys({ ...command.options, ...SHARED_OPTIONS }).map((spec) => {
    const [name = '', value] = spec.split(' ');
    const type = value ? 'string' : 'boolean';
    return [name, { type, multiple: true, ...(name === 'help' && { short: 'h' }) }] as const;
  });
  // A note may begin with a dash, as a list does. No option has a space in its name.
  const end = beforeDashes(args).length;
  const guarded = args.map((arg, n) => (n < end && /^-[^=]*\s/.test(arg) ? ` ${arg}` : arg));
  try {
    return parseArgs({ args: guarded, options: Object.fromEntries(options), allowPositionals: true });
  } catch (error) {
    throw new UsageError(`${messageOf(error).replace(/\. To specify.*/s, '')}. See \`pawl ${command.name} --help\`.`);
  }
}

function execute([name, ...rest]: readonly string[], runtime: Runtime, place: Place): Outcome | Promise<Outcome> {
  if (name === '--version' || name === '-v') {
    const { version } = JSON.parse(readText(join(pluginRoot, 'plugin.json')) ?? '{}');
    return { json: { version }, text: version };
  }
  if (name === undefined || ['help', '--help', '-h'].includes(name)) {
    const [about, commands] = [commandNamed(registry, rest[0]), allCommands()];
    return {
      json: { commands: commands.map(({ name, usage, summary, options }) => ({ name, usage, summary, options })) },
      text: about ? helpFor(about) : overview(commands),
    };
  }
  const command = commandNamed(registry, name);
  if (!command) {
    const known = allCommands().map((each) => each.name);
    throw new UsageError(`There is no command ${name}.${didYouMean(name, known)} See \`pawl --help\`.`);
  }
  const { values, positionals } = parse(command, rest);
  if (values.help) return { json: { usage: helpFor(command) }, text: helpFor(command) };
  const options = (key: string): string[] => [values[key] ?? []].flat().map(String);
  const option = (key: string): string | undefined => options(key).at(-1);
  const workspace = openWorkspace({ ...place, runId: option('run') });
  const hooksOff = ['start', 'resume'].includes(name) && hooksOffNotice(workspace.facts(), runtime.env);
  if (hooksOff) runtime.err(`${hooksOff}\n`);
  return command.run({ args: positionals, flag: (key) => key in values, option, options, runtime, workspace });
}

async function main(args: readonly string[], runtime: Runtime): Promise<number> {
  const [json, place] = [beforeDashes(args).includes('--json'), placeOf(runtime)];
  try {
    const commandFirst = args[0] === '--json' ? [...args.slice(1, 2), '--json', ...args.slice(2)] : args;
    const outcome = await execute(commandFirst, runtime, place);
    const text = outcome.verbatim ? outcome.text : place.host.localise(outcome.text);
    const localised = (_: string, value: unknown) =>
      typeof value === 'string' && !outcome.verbatim ? place.host.localise(value) : value;
    if (json || text) runtime.out(`${json ? JSON.stringify(outcome.json, localised) : text}\n`);
    return outcome.code ?? 0;
  } catch (error) {
    const message = place.host.localise(messageOf(error));
    runtime.err(`${message}\n`);
    if (json) runtime.out(`${JSON.stringify({ error: message })}\n`);
    return error instanceof Refusal ? 1 : 2;
  }
}

export async function start(): Promise<void> {
  process.exitCode = await main(process.argv.slice(2), {
    cwd: process.cwd(),
    env: process.env,
    get interactive() {
      return process.stdin.isTTY === true && process.stdout.isTTY === true;
    },
    out: writeOut,
    err: (text) => process.stderr.write(text),
  });
}
