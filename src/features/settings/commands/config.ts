import { DEFAULTS, USER_ONLY } from '../../../core/settings/settings';
import { UsageError } from '../../../lib/problem';
import { didYouMean } from '../../../lib/text/nearest';
import { redact } from '../../../lib/text/redact';
import { readYamlValue } from '../../../lib/text/yaml';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { readText } from '../../../system/files';
import { modelSettings } from '../../../system/models/model-settings';
import { changeSetting, requireValid, typedValue, valueAt } from '../../../system/settings/change';
import { settingShapes, shapeOf, unknownKey, validValue } from '../../../system/settings/parse';
import {
  projectSettingsFile,
  readSettingsFile,
  settingsRoot,
  userSettingsFile,
} from '../../../system/settings/settings';

const ACTIONS = ['get', 'set', 'unset', 'list'];
const ORIGINS = ['project', 'user', 'manifest', 'default'] as const;

const isUserOnly = (key: string): boolean => USER_ONLY.includes(key.split('.')[0] ?? '');
const shown = (value: unknown): string =>
  redact(value === null ? '(not set)' : typeof value === 'string' ? value : JSON.stringify(value));

function filesOf({ runtime, workspace }: Call): { user: string; project: string | undefined } {
  const root = settingsRoot(workspace.facts().repo);
  return { user: userSettingsFile(runtime.env), project: root && projectSettingsFile(root) };
}

/** The value in force for each key. With `--user`, what it would be outside this project. */
function rowsOf(call: Call, keys: readonly string[]): { key: string; value: unknown; origin: string }[] {
  const [{ repo, probe, host }, files, inProject] = [call.workspace.facts(), filesOf(call), !call.flag('user')];
  const found = repo && inProject ? probe.findChecks(repo, '.', []) : [];
  const layers = {
    project: files.project && inProject ? readSettingsFile(files.project) : {},
    user: readSettingsFile(files.user),
    manifest: { testCommand: found.find(({ kind }) => kind === 'test')?.key },
    default: { ...DEFAULTS, version: 1, models: host.models, review: modelSettings(DEFAULTS) },
  };
  return keys.map((key) => {
    const allowed = ORIGINS.filter((each) => each !== 'project' || !isUserOnly(key));
    const origin = allowed.find((each) => valueAt(layers[each], key) !== undefined) ?? 'default';
    return { key, value: valueAt(layers[origin], key) ?? null, origin };
  });
}

const isGroup = (key: string): boolean => Object.keys(shapeOf(key)?.properties ?? {}).length > 0;

function list(call: Call, prefix = ''): Outcome {
  const keys = [...settingShapes().keys()].filter((key) => key.startsWith(prefix) && !isGroup(key));
  const rows = rowsOf(call, keys);
  const files = filesOf(call);
  const refused = call.flag('user') ? undefined : call.workspace.facts().settings().refused;
  const width = Math.max(...rows.map(({ key }) => key.length));
  const lines = rows.map(({ key, value, origin }) => `${key.padEnd(width)}  ${origin.padEnd(8)}  ${shown(value)}`);
  const places = Object.entries(files).flatMap(([name, path]) => (path ? [`${name}: ${path}`] : []));
  const text = [...lines, '', ...places, ...(refused ? [refused] : [])].join('\n');
  return { json: { settings: rows, files, refused }, text };
}

function get(call: Call, key: string): Outcome {
  const [row] = isGroup(key) ? [] : rowsOf(call, [key]);
  return row ? { json: row, text: row.value === null ? '' : shown(row.value) } : list(call, `${key}.`);
}

function configure(call: Call): Outcome {
  const [action = 'list', key = '', ...words] = call.args;
  if (!ACTIONS.includes(action)) {
    const hint = shapeOf(action) ? ` Did you mean \`pawl config get ${action}\`?` : didYouMean(action, ACTIONS);
    throw new UsageError(`\`pawl config\` takes get, set or unset, not ${action}.${hint}`);
  }
  if (action === 'list' || (action === 'get' && !key)) return list(call);
  if (!key) throw new UsageError(`Name the key: \`pawl config ${action} KEY\`. \`pawl config\` lists them.`);

  const files = filesOf(call);
  const holds = (path: string | undefined): boolean =>
    path !== undefined && valueAt(readYamlValue(readText(path) ?? ''), key) !== undefined;
  // `unset` can also clear a key that has no business in the project's file.
  const stray = action === 'unset' && !call.flag('user') && holds(files.project);
  const scope = call.flag('user') || (isUserOnly(key) && !stray) ? 'user' : 'project';
  const [path, shape] = [files[scope], shapeOf(key)];
  if (!shape && !(action === 'unset' && holds(path)))
    throw new UsageError(`${unknownKey(key)} \`pawl config\` lists them.`);
  if (action === 'get') return get(call, key);
  if (!path) throw new UsageError('This is not a git checkout, so it has no project settings. Add `--user`.');

  if (action === 'unset' || !shape) {
    const changed = changeSetting(path, key, undefined);
    const elsewhere = scope === 'project' && holds(files.user) ? ' Your own file sets it: add `--user`.' : '';
    const text = changed ? `Removed ${key} from ${path}.` : `${key} is not set in ${path}.${elsewhere}`;
    return { json: { key, file: path, scope, changed }, text };
  }
  if (words.length === 0) throw new UsageError(`Give ${key} a value: ${validValue(shape)}.`);
  const value = typedValue(shape, words);
  requireValid(key, shape, value);
  const changed = changeSetting(path, key, value);
  const beaten = scope === 'user' && !isUserOnly(key) && holds(files.project);
  const text = `Set ${key} to ${shown(value)} in ${path}.${beaten ? " This project's own value still wins here." : ''}`;
  return { json: { key, value, file: path, scope, changed }, text };
}

export const config: Command = {
  name: 'config',
  effect: (args) => (args.some((arg) => arg === 'set' || arg === 'unset' || /[$*?{]/.test(arg)) ? 'runs' : 'reads'),
  usage: '[get KEY | set KEY VALUE… | unset KEY]',
  summary: "List the settings with their values and origins, or read or change one. `set` writes the project's file.",
  options: { user: 'Use your own settings file, which applies to every project.' },
  run: (call) => ({ ...configure(call), verbatim: true }),
};
