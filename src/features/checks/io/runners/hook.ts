import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { shellWord } from '../../../../lib/text/quote';
import { readText } from '../../../../system/files';
import type { Env } from '../../../../system/plugin/folders';
import { isOnPath } from '../../../../system/process/run';
import { cargo } from '../../runners/cargo';
import { ctest } from '../../runners/ctest';
import { go } from '../../runners/go';
import { jest } from '../../runners/jest';
import { mocha } from '../../runners/mocha';
import { nodeTest } from '../../runners/node-test';
import { PYTHON_MODULES, pytest, unittest } from '../../runners/python';
import type { Ask, Runner } from '../../runners/runner';
import { vitest } from '../../runners/vitest';

export const RUNNERS: readonly Runner[] = [nodeTest, vitest, jest, mocha, pytest, unittest, go, cargo, ctest];

/** The absolute paths of the test files to run. With `runners`, any other runner runs everything. */
interface Wanted {
  readonly files: readonly string[];
  readonly runners: readonly string[] | undefined;
}

/**
 * Runs in each Node process that a check starts, and in place of `node --test`, `go test`, `cargo test` and `ctest`.
 * It is sent as text, so it may use nothing from outside.
 */
function hook(load: NodeJS.Require, isMain: boolean, folder: string, runners: Runner[], wanted?: Wanted): void {
  const [fs, path] = [load('node:fs'), load('node:path')];
  const { env, argv } = process;
  const given = argv.slice(isMain ? 3 : 2);
  const script = (argv[1] ?? '').replaceAll('\\', '/');
  const runner = runners.find((each) =>
    isMain ? each.program?.[0] === argv[2] : each.script?.test(script) && (!each.program || given.includes('--test')),
  );
  const bin = path.join(folder, 'bin') + path.delimiter;
  if (process.platform !== 'win32') env.PATH = (runner ? '' : bin) + (env.PATH ?? '').replaceAll(bin, '');
  // A proof asks only what the tests say.
  const isLinter =
    /\/(eslint|prettier|biome|oxlint|stylelint|xo|standard)(\.c?js)?$/.test(script) || given.includes('--noEmit');
  if (env.PAWL_TESTS_ONLY && isLinter && script.includes('/node_modules/')) process.exit(0);
  if (!runner?.rewrite) return;
  // Only the outermost runner reports: one that a test starts is part of that test.
  delete env.PAWL_HOOK;
  delete env.PAWL_TESTS_ONLY;
  const preload = ` --require ${JSON.stringify(path.join(folder, 'hook.cjs'))}`;
  env.NODE_OPTIONS = (env[isMain ? 'PAWL_NODE_OPTIONS' : 'NODE_OPTIONS'] ?? '').replace(preload, '');
  const base = path.join(folder, 'reports', `${Date.now()}-${process.pid}`);
  env.PAWL_REPORT = `${base}.report`;
  const note = { runner: runner.name, cwd: process.cwd(), narrowed: true, idle: false };
  const files = wanted?.runners?.includes(runner.name) === false ? undefined : wanted?.files;
  const ask: Ask = {
    cwd: note.cwd,
    report: env.PAWL_REPORT,
    plugin: path.join(folder, `${runners.indexOf(runner)}.cjs`),
    files: files?.filter(fs.existsSync).map((file) => path.relative(note.cwd, file).replaceAll('\\', '/')),
    split(args, valued) {
      const isOption = (word: string, n: number) => word.startsWith('-') || valued.test(args[n - 1] ?? '');
      return { options: args.filter(isOption), operands: args.filter((word, n) => !isOption(word, n)) };
    },
    literal: (text) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'),
    read: (file) => (fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8') : ''),
    cannotNarrow: () => Object.assign(note, { narrowed: false }),
  };
  const asksOnly = given.some((arg) =>
    /^(--(version|help|no-run|listTests|showConfig|show-only.*)|-N|-list)$/.test(arg),
  );
  const args = asksOnly ? given : runner.rewrite(given, ask);
  note.idle = !args;
  if (args !== given) fs.writeFileSync(`${base}.json`, JSON.stringify(note));
  if (!args) process.exit(0);
  if (!isMain) return void argv.splice(2, argv.length, ...args);
  const { show } = runner;
  const output = show ? fs.openSync(ask.report, 'a+') : 'inherit';
  const child = load('node:child_process').spawn(argv[2], args, { stdio: ['inherit', output, output] });
  child.on('exit', (code: number | null) => (process.exitCode = code ?? 137));
  if (!show) return;
  const [buffer, decoder] = [Buffer.alloc(1 << 16), new TextDecoder()];
  let [rest, at] = ['', 0];
  const pass = (): void => {
    for (let size = 1; size > 0; at += size) {
      size = fs.readSync(output, buffer, 0, buffer.length, at);
      const lines = (rest.slice(-1e6) + decoder.decode(buffer.subarray(0, size), { stream: true })).split('\n');
      rest = lines.pop() ?? '';
      process.stdout.write(lines.map((line) => show(line, given)).join(''));
    }
  };
  setInterval(pass, 100).unref();
  child.on('exit', pass);
}

/** A sandbox that filters system calls can keep Node from recognising its own output, which it then drops. */
const KEEP_OUTPUT = `const fs = require('node:fs');
for (const [name, fd] of [['stdout', 1], ['stderr', 2]])
  if (fs.fstatSync(fd).isSocket() && process[name].constructor.name === 'Writable')
    process[name]._write = (chunk, _, done) => {
      for (let at = 0; at < chunk.length; ) at += fs.writeSync(fd, chunk, at);
      done();
    };`;

const isSandboxed = (): boolean =>
  process.platform === 'linux' && /^NoNewPrivs:\s*1/m.test(readText('/proc/self/status') ?? '');

/** A function as an expression, however it was written. */
const asText = (value: unknown): string => {
  const text = String(value);
  return /^\w+\(/.test(text) && !text.startsWith('function') ? `function ${text}` : text;
};

/** A stand-in takes itself off the path, so that a version manager behind it cannot find it again. */
const standIn = (bin: string, program: string, body: string): string => `#!/bin/sh
bin=${shellWord(bin + delimiter)}
while case $PATH in *"$bin"*) ;; *) false ;; esac; do PATH=\${PATH%%"$bin"*}\${PATH#*"$bin"}; done
${body}
exec ${program} "$@"
`;

/** Fills `folder`, and gives the environment in which any runner, under any wrapper, reports to `folder/reports`. */
export function installHook(folder: string, env: Env, wanted: Wanted | undefined): Env {
  const [bin, python, file] = [join(folder, 'bin'), join(folder, 'python'), join(folder, 'hook.cjs')];
  for (const each of [bin, python, join(folder, 'reports')]) mkdirSync(each);
  const sent = RUNNERS.map(({ name, program, script, rewrite, show, plugin }, n) => {
    if (plugin) writeFileSync(join(folder, `${n}.cjs`), `module.exports = (${asText(plugin)})(require);`);
    return `{...${JSON.stringify({ name, program })}, script: ${script}, rewrite: ${asText(rewrite)}, show: ${asText(show)}}`;
  });
  const call = `(${hook})(require, require.main === module, __dirname, [${sent}], ${JSON.stringify(wanted)})`;
  writeFileSync(file, `if (process.env.PAWL_HOOK === __dirname) ${call};`);
  for (const [name, text] of Object.entries(PYTHON_MODULES)) writeFileSync(join(python, `${name}.py`), text);
  const narrowsPython = wanted && (wanted.runners?.includes(pytest.name) ?? true);
  if (narrowsPython) writeFileSync(join(folder, 'files.json'), JSON.stringify(wanted.files));

  const add = (program: string, body: string): void => {
    if (process.platform !== 'win32' && isOnPath(program, env))
      writeFileSync(join(bin, program), standIn(bin, program, body), { mode: 0o700 });
  };
  const node = `${shellWord(process.execPath)} ${shellWord(file)}`;
  for (const [program, pattern] of RUNNERS.flatMap((runner) => (runner.program ? [runner.program] : []))) {
    // The project's own preloads are for the runner, not for the hook.
    const start = `PAWL_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= exec ${node} ${program} "$@"`;
    add(program, `[ "$PAWL_HOOK" = ${shellWord(folder)} ] && case " $* " in ${pattern}) ${start} ;; esac`);
  }
  // `PYTHONPATH=src pytest` would drop the reporter.
  for (const program of ['python', 'python3', 'pytest'])
    add(program, `export PYTHONPATH=${shellWord(python)}\${PYTHONPATH:+:$PYTHONPATH}`);

  const preloads = [file];
  if (isSandboxed()) {
    preloads.unshift(join(folder, 'output.cjs'));
    writeFileSync(join(folder, 'output.cjs'), KEEP_OUTPUT);
  }
  const { NODE_TEST_CONTEXT, PAWL_FILES, PAWL_REPORT, ...inherited } = env;
  return {
    ...inherited,
    ...(process.platform !== 'win32' && { PATH: bin + delimiter + env.PATH }),
    ...(narrowsPython && { PAWL_FILES: join(folder, 'files.json') }),
    PAWL_HOOK: folder,
    NODE_OPTIONS: [env.NODE_OPTIONS ?? '', ...preloads.map((each) => JSON.stringify(each))].join(' --require '),
    PYTHONPATH: [python, env.PYTHONPATH].filter(Boolean).join(delimiter),
    CTEST_OUTPUT_ON_FAILURE: '1',
  };
}
