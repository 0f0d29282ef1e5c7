import { join } from 'node:path';
import fs from 'fs-extra';
import type { Entry } from '../../core/content/catalog';
import { loadCatalog } from '../../features/playbooks/io/compile';
import { UsageError } from '../../lib/problem';
import { shellWord } from '../../lib/text/quote';
import { readText } from '../../system/files';
import { type Env, pluginRoot, userFolder } from '../../system/plugin/folders';
import { isOnPath } from '../../system/process/run';
import { copyPlugin, placeFiles, receiptIn, removeFiles, removePlugin } from '../copy-plugin';
import type { HostAdapter } from '../host';
import { type Files, type HostSetUp, type PluginInfo, textsOf } from '../set-up';
import { plainBody, ROLES } from './terminal-host';

interface Piece {
  readonly name: string;
  readonly description: string;
  readonly body: string;
}

/** What a host's files are made from. Texts are already in the host's own words. */
export interface Contents {
  readonly plugin: PluginInfo;
  readonly folder: string;
  readonly runtime: string;
  /** `listed`: the model may choose it. The others load only when typed. */
  readonly skills: readonly (Piece & { readonly listed: boolean })[];
  readonly agents: readonly (Piece & { readonly role: string })[];
  /** The command for a hook. If Pawl cannot start, it still ends with 0 and an answer that tells the user. */
  readonly hook: (event: string) => string;
}

interface Packaging extends Pick<HostSetUp, 'obstacles' | 'program'> {
  readonly title: string;
  /** The version that Pawl's tests run. */
  readonly oldest: string;
  /** Where the host looks for the files, if it has one place for them. */
  readonly folder?: (env: Env) => string;
  readonly files: (contents: Contents) => Files;
  /** Tells the host of the folder, where it has to be told. */
  readonly registry?: {
    readonly has: (env: Env, folder: string) => boolean;
    readonly add: (env: Env, folder: string) => void;
    readonly remove: (env: Env) => void;
  };
}

export const keyed = <Item, Value>(items: readonly Item[], entry: (item: Item) => [string, Value]) =>
  Object.fromEntries(items.map(entry));

/** JSON is also YAML, and needs no care for what a description holds. */
export function withFrontMatter(front: object, body: string): string {
  const lines = Object.entries(front).flatMap(([key, value]) => (value ? `${key}: ${JSON.stringify(value)}\n` : []));
  return `---\n${lines.join('')}---\n\n${body}\n`;
}

export const skillFiles = (skills: readonly Piece[], more?: object): Files =>
  keyed(skills, ({ name, description, body }) => [
    `skills/${name}/SKILL.md`,
    withFrontMatter({ name, description, ...more }, body),
  ]);

export const marketplace = ({ name, author, description }: PluginInfo): object => ({
  name,
  owner: author,
  plugins: [{ name, description, source: './' }],
});

export const notOurs = (path: string): Error =>
  new UsageError(`Pawl did not write ${path}. Move it away, then try again.`);

function contentsFor(host: HostAdapter, folder: string, runtime: string): Contents {
  const { entries } = loadCatalog(undefined, []);
  const piece = ({ name, front, body }: Entry): Piece => ({
    name,
    description: host.localise(front.description ?? ''),
    body: host.localise(plainBody(body)),
  });
  const script = join(runtime, 'hooks', 'run.cjs');
  const broken = `Pawl's hook could not start, and let the action through. Run: pawl install ${host.name}`;
  return {
    ...{ plugin: fs.readJsonSync(join(pluginRoot, 'plugin.json')), folder, runtime },
    skills: entries.flatMap((entry) =>
      entry.kind === 'skill' ? [{ ...piece(entry), listed: !entry.front['disable-model-invocation'] }] : [],
    ),
    agents: ROLES.flatMap((role) =>
      entries
        .filter(({ kind, name }) => kind === 'agent' && name === role)
        .map((entry) => ({ ...piece(entry), role, name: host.agentType(role) })),
    ),
    hook: (event) =>
      process.platform === 'win32'
        ? `node "${script}" ${host.name} ${event}`
        : `node ${shellWord(script)} ${host.name} ${event} || printf %s ${shellWord(JSON.stringify(host.failure(broken)))}`,
  };
}

/** These hosts read files of their own, which `pawl install` writes beside a copy of Pawl that stays where it is. */
export function packaged(host: HostAdapter, { title, oldest, files, registry, folder, ...more }: Packaging): HostSetUp {
  const [{ name }, { command }] = [host, more.program];
  const runtimeAt = (env: Env): string => join(userFolder('data', env), name, 'runtime');
  const folderAt = folder ?? ((env: Env) => join(userFolder('data', env), name, 'plugin'));
  return {
    ...more,
    name,
    isPresent: (env) => isOnPath(command, env),
    manifests: () => ({}),
    oldest: { program: command, version: oldest },

    installedAt(env) {
      const [folder, receipt] = [folderAt(env), receiptIn(folderAt(env))];
      if (!receipt || registry?.has(env, folder) === false) return undefined;
      const needed = [join(runtimeAt(env), 'dist/hook.cjs'), ...Object.keys(receipt).map((path) => join(folder, path))];
      const missing = needed.find((path) => !fs.existsSync(path));
      if (missing) throw new UsageError(`${missing} is missing. Run \`pawl install ${name}\` again.`);
      return runtimeAt(env);
    },

    install(env) {
      if (!isOnPath(command, env))
        throw new UsageError(`\`${command}\` is not on the PATH. Install ${title}, then run this command again.`);
      const [folder, runtime] = [folderAt(env), runtimeAt(env)];
      const known = registry?.has(env, folder) ?? true;
      const texts = textsOf(files(contentsFor(host, folder, runtime)));
      // An install that was cut short has written some of the files, and no receipt.
      const differs = ([path, text]: [string, string]): boolean => (readText(join(folder, path)) ?? text) !== text;
      const [foreign] = receiptIn(folder) ? [] : ([...texts].find(differs) ?? []);
      if (foreign) throw notOurs(join(folder, foreign));
      const lines = [`Installed Pawl in ${title}. It starts with the next session.`];
      const copied = copyPlugin(runtime, (note) => lines.push(note));
      const written = placeFiles(folder, texts, (note) => lines.push(note));
      if (written || !known) registry?.add(env, folder);
      return known && !copied && !written ? `Pawl is already installed in ${title}.` : lines.join('\n');
    },

    uninstall(env) {
      const receipt = receiptIn(folderAt(env));
      registry?.remove(env);
      const left = removePlugin(runtimeAt(env));
      if (!receipt) return `Pawl is not installed in ${title}.`;
      return `Removed Pawl from ${title}. Run ledgers and settings are kept.${removeFiles(folderAt(env), receipt)}${left}`;
    },
  };
}
