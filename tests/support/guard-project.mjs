import { readFileSync } from 'node:fs';
import { makeProject, NODE_PROJECT } from './project.mjs';

/** A project on a feature branch, with uncommitted and untracked work, and with ignored build output. */
export function busyProject(files = {}) {
  const project = makeProject({
    ...NODE_PROJECT,
    '.gitignore': 'node_modules/\ndist/\nbuild/\ncoverage/\n',
    'src/app.ts': 'one\n',
    'src/api.ts': 'one\n',
    ...files,
  });
  const output = ['node_modules', 'dist', 'build', 'coverage'].map((folder) => [`${folder}/x.js`, '']);
  project.write({ ...Object.fromEntries(output), 'src/app.ts': 'two\n', 'src/draft.ts': 'new\n' });
  return project;
}

const IGNORED = `node_modules/ dist/ build/ coverage/ target/ .venv/ .next/ logs/ generated/ __generated__/ bin/ obj/ *.log *.exe
  .env config.local.json notes/ experiments/ data/ keys/`;
const REBUILDABLE = `target/a.rlib .venv/pyvenv.cfg .next/a.js logs/run.log generated/api.ts src/__generated__/a.ts
  bin/app.dll obj/app.o debug.log test.log app.exe`;
const ONLY_COPIES = `.env config.local.json notes/ideas.md experiments/try.py data/app.db keys/server.key
  vendor/tool/main.c .pawl/runs/one/ledger.jsonl`;

/** A busy project whose ignored files are of both kinds: what a tool makes again, and what exists nowhere else. */
export function livedInProject() {
  const filled = (list) => Object.fromEntries(list.split(/\s+/).map((path) => [path, `${path}\n`]));
  const project = busyProject({
    '.gitignore': `${IGNORED.split(/\s+/).join('\n')}\n`,
    ...filled('.env.example README.md requirements.txt fixtures/app.db public/index.html'),
  });
  project.write({ ...filled(REBUILDABLE), ...filled(ONLY_COPIES), '.pawl/runs/.gitignore': '*\n' });
  project.git('init', '-q', 'vendor/tool');
  return project;
}

/** A labelled line that begins with `PS ` is PowerShell. */
export const inPowerShell = (line) => (line.startsWith('PS ') ? line.slice(3) : undefined);

/** One command a line, with `\n` for a line break. They are text to classify, and are never run. */
export const labelledCommands = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('\\n', '\n'));
