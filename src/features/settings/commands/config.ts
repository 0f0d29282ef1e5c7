import { DEFAULTS, USER_ONLY } from '../../../core/settings/settings';
import { UsageError } from '../../../lib/problem/errors';
import { didYouMean } from '../../../lib/text/nearest';
import { redact } from '../../../lib/text/redact';
import { readYamlValue } from '../../../lib/text/yaml';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { readText } from '../../../system/files';
import { modelSettings } from '../../../system/models/model-settings';
import { changeSetting, requireValid, typedValue, valueAt } from '../../../system/settings/change';
import { type Shape, settingShapes, unknownKey, validValue } from '../../../system/settings/keys';
import {
  projectSettingsFile,
  readSettingsFile,
  settingsRoot,
  userSettingsFile,
} from '../../../system/settings/settings';

const ACTIONS = ['get', 'set', 'unset', 'list'];

interface Row {
  readonly key: string;
  readonly value: unknown;
  readonly origin: 'project' | 'user' | 'manifest' | 'default';
}

const isUserOnly = (key: string): boolean => USER_ONLY.includes(key.split('.')[0] ?? '');
const shown = (value: unknown): string =>
  redact(value === null ? '(not set)' : typeof value === 'string' ? value : JSON.stringify(value));

function filesOf({ runtime, workspace }: Call): { user: string; project: string | undefined } {
  const root = settingsRoot(workspace.facts().repo);
  return { user: userSettingsFile(runtime.env), project: root && projectSettingsFile(root) };
}

/** The value in force for each key. With `--user`, what it would be outside this project. */
function rowsOf(call: Call, shapes: ReadonlyMap<string, Shape>): Row[] {
  const [facts, files] = [call.workspace.facts(), filesOf(call)];
  const inProject = !call.flag('user');
  const layers = {
    project: files.project && inProject ? readSettingsFile(files.project) : {},
    user: readSettingsFile(files.user),
    manifest: {
      testCommand:
        facts.repo && inProject
          ? facts.probe.findChecks(facts.repo, '.', []).find(({ kind }) => kind === 'test')?.key
          : undefined,
    },
    default: defaultsFor(call),
  };
  const origins = ['project', 'user', 'manifest', 'default'] as const;
  return [...shapes].flatMap(([key, { properties }]) => {
    if (properties) return [];
    const origin =
      origins.find((each) => valueAt(layers[each], key) !== undefined && !(each === 'project' && isUserOnly(key))) ??
      'default';
    return [{ key, value: valueAt(layers[origin], key) ?? null, origin }];
  });
}

const defaultsFor = ({ workspace }: Call): object => ({
  ...DEFAULTS,
  version: 1,
  models: workspace.facts().host.models,
  review: modelSettings(DEFAULTS),
});

function list(call: Call, rows: readonly Row[]): Outcome {
  const files = filesOf(call);
  const refused = call.flag('user') ? undefined : call.workspace.facts().settings().refused;
  const width = Math.max(...rows.map(({ key }) => key.length));
  const lines = rows.map(({ key, value, origin }) => `${key.padEnd(width)}  ${origin.padEnd(8)}  ${shown(value)}`);
  const places = Object.entries(files).flatMap(([name, path]) => (path ? [`${name}: ${path}`] : []));
  return {
    json: { settings: rows, files, ...(refused && { refused }) },
    text: [...lines, '', ...places, ...(refused ? [refused] : [])].join('\n'),
    verbatim: true,
  };
}

function get(call: Call, key: string, rows: readonly Row[]): Outcome {
  const row = rows.find((each) => each.key === key);
  if (row) return { json: row, text: row.value === null ? '' : shown(row.value), verbatim: true };
  return list(
    call,
    rows.filter((each) => each.key.startsWith(`${key}.`)),
  );
}

/** `pawl config`. */
function run(call: Call): Outcome {
  const [action = 'list', key = '', ...words] = call.args;
  const shapes = settingShapes();
  if (!ACTIONS.includes(action)) {
    const hint = shapes.has(action) ? ` Did you mean \`pawl config get ${action}\`?` : didYouMean(action, ACTIONS);
    throw new UsageError(`\`pawl config\` takes get, set or unset, not ${action}.${hint}`);
  }
  if (action === 'list' || (action === 'get' && !key)) return list(call, rowsOf(call, shapes));
  if (!key) throw new UsageError(`Name the key: \`pawl config ${action} KEY\`. \`pawl config\` lists them.`);

  const files = filesOf(call);
  const holds = (path: string | undefined): boolean =>
    path !== undefined && valueAt(readYamlValue(readText(path) ?? ''), key) !== undefined;
  // `unset` can also clear a key that has no business in the project's file.
  const stray = action === 'unset' && !call.flag('user') && holds(files.project);
  const scope = call.flag('user') || (isUserOnly(key) && !stray) ? 'user' : 'project';
  const [path, shape] = [files[scope], shapes.get(key)];
  if (!shape && !(action === 'unset' && holds(path)))
    throw new UsageError(`${unknownKey(key, shapes)} \`pawl config\` lists them.`);
  if (action === 'get') return get(call, key, rowsOf(call, shapes));
  if (!path) throw new UsageError('This is not a git checkout, so it has no project settings. Add `--user`.');

  if (action === 'unset' || !shape) {
    const changed = changeSetting(path, key, undefined);
    const elsewhere = scope === 'project' && holds(files.user) ? ' Your own file sets it: add `--user`.' : '';
    const text = changed ? `Removed ${key} from ${path}.` : `${key} is not set in ${path}.${elsewhere}`;
    return { json: { key, file: path, scope, changed }, text, verbatim: true };
  }
  if (words.length === 0) throw new UsageError(`Give ${key} a value: ${validValue(shape)}.`);
  const value = typedValue(shape, words);
  requireValid(key, shape, value);
  const changed = changeSetting(path, key, value);
  const beaten = scope === 'user' && !isUserOnly(key) && holds(files.project);
  const text = `Set ${key} to ${shown(value)} in ${path}.${beaten ? " This project's own value still wins here." : ''}`;
  return { json: { key, value, file: path, scope, changed }, text, verbatim: true };
}

export const config: Command = {
  name: 'config',
  effect: (args) => (args.some((arg) => arg === 'set' || arg === 'unset' || /[$*?{]/.test(arg)) ? 'runs' : 'reads'),
  usage: '[get KEY | set KEY VALUE… | unset KEY]',
  summary: "List the settings with their values and origins, or read or change one. `set` writes the project's file.",
  options: { user: 'Use your own settings file, which applies to every project.' },
  run,
};
