import type { HostSetUp } from '../../hosts/set-up';
import { UsageError } from '../../lib/problem/errors';
import type { Command } from '../../system/cli/command';
import type { Env } from '../../system/plugin/folders';
import { setUps } from '../set-ups';

function hostsFor(name: string | undefined, env: Env): readonly HostSetUp[] {
  const hosts = setUps.filter((host) => (name ? host.name === name : host.isPresent(env)));
  if (hosts.length > 0) return hosts;
  const cause = name
    ? `There is no host ${name}.`
    : 'No editor was found: `claude` is not on the PATH, and Cursor has no folder.';
  throw new UsageError(
    `${cause} The hosts are ${setUps.map((host) => host.name).join(' and ')}: \`pawl install claude\`.`,
  );
}

const setUpCommand = (name: 'install' | 'uninstall', summary: string): Command => ({
  name,
  effect: 'runs',
  usage: '[HOST]',
  summary: `${summary} HOST is claude or cursor; without it, each one that is found.`,
  run({ args: [host], runtime: { env } }) {
    const hosts = hostsFor(host, env).map((each) => ({ host: each.name, result: each[name](env) }));
    return { json: { hosts }, text: hosts.map(({ result }) => result).join('\n') };
  },
});

export const install = setUpCommand('install', 'Register a stable copy of Pawl with an editor.');
export const uninstall = setUpCommand('uninstall', 'Remove Pawl from an editor.');
