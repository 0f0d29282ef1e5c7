import { supportedVersion } from '../../hosts/programs';
import type { HostSetUp } from '../../hosts/set-up';
import { messageOf, UsageError } from '../../lib/problem';
import type { Call, Command, Outcome } from '../../system/cli/command';
import { setUps } from '../hosts';

const NAMES = setUps()
  .map(({ name }) => name)
  .join(', ');

/** One host's failure does not keep the others from their turn. */
function forEachHost({ args, runtime: { env } }: Call, act: (host: HostSetUp) => string): Outcome {
  const unknown = args.find((name) => !setUps().some((host) => host.name === name));
  const chosen = setUps().filter((host) => (args.length > 0 ? args.includes(host.name) : host.isPresent(env)));
  if (unknown || chosen.length === 0)
    throw new UsageError(`${unknown ? `There is no host ${unknown}` : 'No editor was found'}. The hosts are ${NAMES}.`);
  const hosts = chosen.map((host) => {
    try {
      return { host: host.name, ok: true, result: act(host) };
    } catch (error) {
      if (chosen.length === 1) throw error;
      return { host: host.name, ok: false, result: `${host.name}: ${messageOf(error)}` };
    }
  });
  const text = hosts.map(({ result }) => result).join('\n');
  return { code: hosts.every(({ ok }) => ok) ? 0 : 2, json: { hosts }, text, verbatim: true };
}

function installIn(host: HostSetUp, { flag, runtime: { env, cwd } }: Call): string {
  supportedVersion(host, env);
  const { offers = [] } = host;
  const accepted = offers.filter((offer) => flag(offer.flag));
  // Accepting an offer does not replace an installation that came from a marketplace.
  const lines = accepted.length > 0 && host.installedAt(env) ? [] : [host.install(env)];
  lines.push(...accepted.map(({ accept }) => accept(env)), ...(host.obstacles?.(env, cwd) ?? []));
  const open = offers.filter(({ isOpen }) => isOpen(env));
  const hints = open.map((offer) => `Optional: \`pawl install ${host.name} --${offer.flag}\` ${offer.about}`);
  return [...lines, ...hints].join('\n');
}

const HOST = `HOST is one of ${NAMES}; without it, each one that is found.`;

export const install: Command = {
  name: 'install',
  effect: 'runs',
  usage: '[HOST]',
  summary: `Register a stable copy of Pawl with an editor. ${HOST}`,
  options: Object.fromEntries(
    setUps().flatMap(({ name, offers = [] }) => offers.map(({ flag, about }) => [flag, `For ${name}: ${about}`])),
  ),
  run: (call) => forEachHost(call, (host) => installIn(host, call)),
};

export const uninstall: Command = {
  name: 'uninstall',
  effect: 'runs',
  usage: '[HOST]',
  summary: `Remove Pawl from an editor. ${HOST}`,
  run: (call) => forEachHost(call, (host) => host.uninstall(call.runtime.env)),
};
