import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import type { Entry } from '../../core/content/catalog';
import { loadCatalog } from '../../features/playbooks/io/load-catalog';
import { orElse, UsageError } from '../../lib/problem/errors';
import { shellWord } from '../../lib/text/quote';
import type { AgentProgram } from '../../system/agents/program';
import { readText, replaceFile } from '../../system/files';
import { type Env, pluginRoot, userFolder } from '../../system/plugin/folders';
import { copyPlugin, removePlugin } from '../copy-plugin';
import type { HostAdapter } from '../host';
import type { HostSetUp, PluginInfo } from '../set-up';
import { isOnPath } from './launcher';
import { plainBody } from './terminal-host';

/** What a host's files are made from. Texts are already in the host's own words. */
export interface Contents {
  readonly plugin: PluginInfo;
  readonly folder: string;
  readonly runtime: string;
  readonly bootstrap: string;
  /** `listed`: the model may choose it. The others load only when typed. */
  readonly skills: readonly (Piece & { readonly listed: boolean })[];
  readonly agents: readonly (Piece & { readonly role: string })[];
  /** The command for a hook. If Pawl cannot start, it still ends with 0 and an answer that tells the user. */
  readonly hook: (event: string) => string;
}

interface Piece {
  readonly name: string;
  readonly description: string;
  readonly body: string;
}

type Files = Readonly<Record<string, string | object>>;

export interface Packaging extends Pick<HostSetUp, 'obstacles'> {
  readonly host: HostAdapter;
  readonly title: string;
  /** The version that Pawl's tests run. */
  readonly oldest: string;
  readonly program: AgentProgram;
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

/** Lists the files that Pawl wrote, so that it never replaces or deletes another. */
const INVENTORY = '.pawl-files.json';

/** JSON is also YAML, and needs no care for what a description holds. */
export const withFrontMatter = (front: object, body: string): string =>
  `---\n${Object.entries(front)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join('')}---\n\n${body}\n`;

export const skillFiles = (skills: readonly Piece[], more: (skill: Piece) => object = () => ({})): Files =>
  Object.fromEntries(
    skills.map((skill) => [
      `skills/${skill.name}/SKILL.md`,
      withFrontMatter({ name: skill.name, description: skill.description, ...more(skill) }, skill.body),
    ]),
  );

export const marketplace = ({ name, author, description }: PluginInfo): object => ({
  name,
  owner: author,
  plugins: [{ name, description, source: './' }],
});

function contentsFor(host: HostAdapter, folder: string, runtime: string): Contents {
  const { entries } = loadCatalog(undefined, []);
  const piece = ({ name, front, body }: Entry): Piece => ({
    name,
    description: host.localise(front.description ?? ''),
    body: host.localise(plainBody(body)),
  });
  const skills = entries.flatMap((entry) =>
    entry.kind === 'skill' ? [{ ...piece(entry), listed: !entry.front['disable-model-invocation'] }] : [],
  );
  const script = join(runtime, 'hooks', 'run.cjs');
  const broken = host.failure(
    `Pawl's hook could not start, and let the action through. Run: pawl install ${host.name}`,
  );
  return {
    ...{ plugin: fs.readJsonSync(join(pluginRoot, 'plugin.json')), folder, runtime, skills },
    bootstrap: skills.find(({ name }) => name === 'using-pawl')?.body ?? '',
    agents: (['implementer', 'reviewer', 'explorer'] as const).flatMap((role) =>
      entries.flatMap((entry) =>
        entry.kind === 'agent' && entry.name === role ? [{ ...piece(entry), role, name: host.agentType(role) }] : [],
      ),
    ),
    hook: (event) =>
      process.platform === 'win32'
        ? `node "${script}" ${host.name} ${event}`
        : `node ${shellWord(script)} ${host.name} ${event} || printf %s ${shellWord(JSON.stringify(broken))}`,
  };
}

const inventoryOf = (folder: string): string[] => orElse(() => fs.readJsonSync(join(folder, INVENTORY)), []);

function removeFiles(folder: string, paths: readonly string[]): void {
  for (const path of paths) {
    fs.rmSync(join(folder, path), { force: true });
    for (let parent = dirname(join(folder, path)); parent.startsWith(folder); parent = dirname(parent))
      orElse(() => fs.rmdirSync(parent), undefined);
  }
}

/** Returns whether anything changed. */
function writeFiles(folder: string, files: Files): boolean {
  const earlier = inventoryOf(folder);
  const foreign = Object.keys(files).find((path) => !earlier.includes(path) && fs.existsSync(join(folder, path)));
  if (foreign) throw new UsageError(`Pawl did not write ${join(folder, foreign)}. Move it away, then try again.`);
  const stale = earlier.filter((path) => !(path in files));
  removeFiles(folder, stale);
  const changed = Object.entries({ [INVENTORY]: Object.keys(files), ...files })
    .map(([path, value]) => [
      join(folder, path),
      typeof value === 'string' ? value : `${JSON.stringify(value, null, 2)}\n`,
    ])
    .filter(([path = '', text]) => readText(path) !== text);
  for (const [path = '', text = ''] of changed) replaceFile(path, text);
  return changed.length > 0;
}

/** These hosts read files of their own, which `pawl install` writes beside a copy of Pawl that stays where it is. */
export function packaged({ host, title, oldest, program, files, registry, ...more }: Packaging): HostSetUp {
  const { name } = host;
  const runtimeAt = (env: Env): string => join(userFolder('data', env), name, 'runtime');
  const { folder: folderAt = (env) => join(userFolder('data', env), name, 'plugin'), ...optional } = more;
  const isPresent = (env: Env): boolean => isOnPath(program.command, env);
  const isWritten = (env: Env): boolean => inventoryOf(folderAt(env)).length > 0;
  return {
    ...{ name, program, isPresent, ...optional },
    manifests: () => ({}),
    oldest: { program: program.command, version: oldest },

    installedAt(env) {
      const folder = folderAt(env);
      if (!isWritten(env) || registry?.has(env, folder) === false) return undefined;
      const needed = [join(runtimeAt(env), 'dist/hook.cjs'), ...inventoryOf(folder).map((path) => join(folder, path))];
      const missing = needed.find((path) => !fs.existsSync(path));
      if (missing) throw new UsageError(`${missing} is missing. Run \`pawl install ${name}\` again.`);
      return runtimeAt(env);
    },

    install(env) {
      if (!isPresent(env))
        throw new UsageError(
          `\`${program.command}\` is not on the PATH. Install ${title}, then run this command again.`,
        );
      const [folder, runtime] = [folderAt(env), runtimeAt(env)];
      const known = registry?.has(env, folder) ?? true;
      const copied = copyPlugin(runtime);
      const written = writeFiles(folder, files(contentsFor(host, folder, runtime)));
      if (written || !known) registry?.add(env, folder);
      if (known && !copied && !written) return `Pawl is already installed in ${title}.`;
      return `Installed Pawl in ${title}. It starts with the next session.`;
    },

    uninstall(env) {
      const present = isWritten(env);
      registry?.remove(env);
      if (present) removeFiles(folderAt(env), [...inventoryOf(folderAt(env)), INVENTORY]);
      removePlugin(runtimeAt(env));
      return present
        ? `Removed Pawl from ${title}. Run ledgers and settings are kept.`
        : `Pawl is not installed in ${title}.`;
    },
  };
}
