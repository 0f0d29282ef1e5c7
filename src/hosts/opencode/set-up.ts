import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type AgentProgram, agentFailure, jsonLines } from '../../system/agents/program';
import { readText, replaceFile } from '../../system/files';
import { type Env, homeFolder } from '../../system/plugin/folders';
import { fieldAt, fieldOf, lastOfType, ofType, textOf } from '../payload';
import { type Contents, keyed, notOurs, packaged, skillFiles } from '../shared/package';
import { opencode } from './adapter';

const MARK = '// Written by `pawl install opencode`. `pawl uninstall opencode` removes it.\n';

/** OpenCode loads every module in this folder, so no settings file has to change. */
const loaderFile = (env: Env): string =>
  join(env.XDG_CONFIG_HOME || join(homeFolder(env), '.config'), 'opencode', 'plugins', 'pawl.js');

const importOf = (path: string): string => JSON.stringify(pathToFileURL(path).href);
const loader = (folder: string): string => `${MARK}export { Pawl } from ${importOf(join(folder, 'index.mjs'))};\n`;

function files({ folder, runtime, skills, agents }: Contents) {
  const content = {
    skills: join(folder, 'skills'),
    // A command comes to the hook as it was typed, and the hook adds the skill's text.
    commands: keyed(skills, ({ name, description }) => [
      `pawl:${name}`,
      { description, template: `/pawl:${name} $ARGUMENTS` },
    ]),
    agents: keyed(agents, ({ name, role, description, body }) => {
      const permission = { skill: 'deny', ...(role !== 'implementer' && { edit: 'deny' }) };
      return [name, { mode: 'subagent', description, prompt: body, permission }];
    }),
  };
  return {
    'index.mjs': [
      `import { start } from ${importOf(join(runtime, 'hooks', 'opencode.mjs'))};`,
      `export const Pawl = (input) => start(input, ${JSON.stringify(content, null, 2)});\n`,
    ].join('\n\n'),
    ...skillFiles(skills.filter(({ listed }) => listed)),
  };
}

const program: AgentProgram = {
  command: 'opencode',
  launch: ({ role, model, resume }) => ({
    args: ['run', '--format', 'json', ...(model ? ['--model', model] : []), ...(resume ? ['--session', resume] : [])],
    // It has no sandbox, and by default runs any command unasked.
    env: {
      OPENCODE_PERMISSION: JSON.stringify({ bash: 'deny', task: 'deny', ...(role === 'reviewer' && { edit: 'deny' }) }),
    },
  }),
  read({ stdout, stderr, exit }) {
    const events = jsonLines(stdout);
    const spent = ofType(events, 'step_finish');
    const total = (key: string): number =>
      spent.reduce<number>((sum, step) => sum + Number(fieldAt(step, 'part', 'tokens', key) ?? 0), 0);
    const error = fieldAt(lastOfType(events, 'error'), 'error', 'data');
    const why = textOf(error, 'message') || stderr;
    return {
      message: textOf(lastOfType(events, 'text'), 'part', 'text'),
      session: textOf(events[0], 'sessionID') || undefined,
      tokens: spent.length > 0 ? { input: total('input'), output: total('output') } : undefined,
      failure: exit === 0 && !error ? undefined : agentFailure(why, fieldOf(error, 'statusCode')),
    };
  },
  implementerRunsCommands: false,
};

export const opencodeSetUp = packaged(opencode, {
  title: 'OpenCode',
  oldest: '1.19.5',
  program,
  files,
  registry: {
    has: (env, folder) => readText(loaderFile(env)) === loader(folder),
    add(env, folder) {
      if (readText(loaderFile(env))?.startsWith(MARK) === false) throw notOurs(loaderFile(env));
      replaceFile(loaderFile(env), loader(folder));
    },
    remove(env) {
      if (readText(loaderFile(env))?.startsWith(MARK)) rmSync(loaderFile(env));
    },
  },
});
