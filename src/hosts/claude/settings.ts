import { join } from 'node:path';
import { unique } from '../../lib/list';
import { shellWord } from '../../lib/text/quote';
import { type Env, homeFolder } from '../../system/plugin/folders';
import { fieldOf, listOf, textOf } from '../payload';
import { editSettings, type Offer, readSettings } from '../set-up';

export const PLUGIN_ID = 'pawl@pawl';

const MANAGED: Partial<Record<string, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const CHECK_RULE = `${process.platform === 'win32' ? 'PowerShell' : 'Bash'}(pawl check:*)`;
/** Unattended work would wait all night at the dialog for `pawl round undo`. */
const CHECK_RULES = unique(['Bash(pawl check:*)', CHECK_RULE, 'Bash(pawl round:*)']);
const OWN_LINE = /^node .*bin\/pawl'? status --line$/;

export const userSettingsFile = (env: Env): string =>
  join(env.CLAUDE_CONFIG_DIR || join(homeFolder(env), '.claude'), 'settings.json');

const userSetting = (env: Env, key: string): unknown => fieldOf(readSettings(userSettingsFile(env)), key);
const allowed = (env: Env): readonly unknown[] => listOf(userSetting(env, 'permissions'), 'allow');

export function obstacles(env: Env, project: string): string[] {
  const managed = join(MANAGED[process.platform] ?? '/etc/claude-code', 'managed-settings.json');
  const inProject = ['settings.local.json', 'settings.json'].map((name) => join(project, '.claude', name));
  const layers = [managed, ...inProject, userSettingsFile(env)].map((file) => ({
    file,
    values: readSettings(file, true),
  }));
  /** The first file that sets a value decides it. */
  const fileWhere = (wanted: boolean, ...path: string[]): string | undefined => {
    const layer = layers.find(({ values }) => path.reduce(fieldOf, values) !== undefined);
    return path.reduce(fieldOf, layer?.values) === wanted ? layer?.file : undefined;
  };
  const [hooksOff, pluginOff] = [fileWhere(true, 'disableAllHooks'), fileWhere(false, 'enabledPlugins', PLUGIN_ID)];
  const onlyManaged =
    fileWhere(true, 'allowManagedHooksOnly') === managed && fileWhere(true, 'enabledPlugins', PLUGIN_ID) !== managed;
  return [
    hooksOff && `${hooksOff} sets disableAllHooks, so nothing is enforced. Remove it.`,
    pluginOff && `${pluginOff} disables Pawl. \`claude plugin enable ${PLUGIN_ID}\` undoes that.`,
    onlyManaged && `${managed} allows only managed hooks. An administrator can enable ${PLUGIN_ID} there.`,
  ].flatMap((line) => line || []);
}

export const allowCheck: Offer = {
  flag: 'allow-check',
  about:
    'lets the agent run `pawl check` and `pawl round` without asking. The first runs the test and lint commands of any project that you open, and so any code that the agent or the project puts in them.',
  isOpen: (env) => !allowed(env).includes(CHECK_RULE),
  accept(env) {
    for (const rule of CHECK_RULES.filter((each) => !allowed(env).includes(each)))
      editSettings(userSettingsFile(env), ['permissions', 'allow', -1], rule);
    return `${userSettingsFile(env)} allows ${CHECK_RULES.join(' and ')}.`;
  },
};

export const statusLine = (pluginFolder: (env: Env) => string): Offer => ({
  flag: 'status-line',
  about: "shows the run's state under the prompt.",
  isOpen: (env) => userSetting(env, 'statusLine') === undefined,
  accept(env) {
    const command = `node ${shellWord(join(pluginFolder(env), 'bin/pawl').replaceAll('\\', '/'))} status --line`;
    const present = userSetting(env, 'statusLine');
    if (present && !OWN_LINE.test(textOf(present, 'command')))
      return `Your own status line stays. To add Pawl's to it, have it print the output of: ${command}`;
    editSettings(userSettingsFile(env), ['statusLine'], { type: 'command', command });
    return "The status line shows the run's state.";
  },
});

export function withdrawOffers(env: Env): void {
  const file = userSettingsFile(env);
  if (OWN_LINE.test(textOf(userSetting(env, 'statusLine'), 'command'))) editSettings(file, ['statusLine'], undefined);
  const others = allowed(env).filter((rule) => !CHECK_RULES.includes(String(rule)));
  if (others.length < allowed(env).length) editSettings(file, ['permissions', 'allow'], others);
}
