import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PLUGIN = join(dirname(fileURLToPath(import.meta.url)), '../..');
export const PAWL = join(PLUGIN, 'bin/pawl');

const made = [];
export const removeScratch = () => {
  for (const folder of made.splice(0)) rmSync(folder, { recursive: true, force: true });
};

export function scratch() {
  made.push(realpathSync(mkdtempSync(join(tmpdir(), 'pawl-test-'))));
  return made.at(-1);
}

/** A tiny Node project whose `npm test` runs every file in `test/`. */
export const NODE_PROJECT = {
  'package.json': '{ "name": "shop", "scripts": { "test": "node run-tests.js" } }\n',
  'run-tests.js':
    "for (const file of require('fs').readdirSync('test')) require('./test/' + file);\nconsole.log('ok');\n",
  'test/smoke.test.js': "require('assert').ok(true);\n",
};

/** A real repository with a throwaway home, in a folder whose name has a space and Korean in it. */
export function makeProject(files = NODE_PROJECT, { branch = 'work', init = true } = {}) {
  const base = scratch();
  const home = join(base, 'home');
  mkdirSync(home);
  writeFileSync(
    join(home, '.gitconfig'),
    '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
  );
  writeFileSync(join(home, '.npmrc'), 'update-notifier=false\n');
  const env = {
    HOME: home,
    LANG: 'C.UTF-8',
    PATH: [dirname(process.execPath), '/usr/bin', '/bin', dirname(PAWL)].join(':'),
  };
  const project = projectAt(join(base, '내 shop'), env);
  mkdirSync(project.root);
  project.write(files);
  if (!init) return project;
  project.git('init', '-q');
  project.commit('Begin');
  if (branch !== 'main') project.git('switch', '-qc', branch);
  return project;
}

export function projectAt(root, env) {
  const git = (...args) => execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  const run = (program, args, { cwd = '.', env: more, input = '' } = {}) => {
    const options = { cwd: cwd.startsWith('/') ? cwd : join(root, cwd), env: { ...env, ...more }, input };
    const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: 'utf8', maxBuffer: 2 ** 28 });
    return { code: status, out: stdout, err: stderr, all: stdout + stderr };
  };
  const pawl = (args, options) =>
    run(process.execPath, [PAWL, ...(Array.isArray(args) ? args : args.split(' '))], options);
  return {
    ...{ root, env, home: env.HOME, git, run, pawl },
    json(args, options) {
      const [command, ...rest] = Array.isArray(args) ? args : args.split(' ');
      return JSON.parse(pawl([command, '--json', ...rest], options).out);
    },
    write(files) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
      }
    },
    read: (path) => readFileSync(path.startsWith('/') ? path : join(root, path), 'utf8'),
    has: (path) => existsSync(join(root, path)),
    commit(message = 'Change') {
      git('add', '-A');
      git('commit', '-qm', message, '--allow-empty');
    },
  };
}
