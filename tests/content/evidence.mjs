import { expect } from 'vitest';
import { pass } from '../support/plans.mjs';

/** Runs a command as the agent would, through the hooks, and fails with what it printed unless it exits with `code`. */
export async function run(actor, command, { code = 0, yes } = {}) {
  const result = await actor.shell(command, { yes });
  expect(result, `${command}\n${result.output ?? result.reason}`).toMatchObject({ ran: true, code });
  return result.output;
}

export async function write(actor, files) {
  for (const [path, content] of Object.entries(files)) {
    const { ran, reason } = await actor.write(path, content);
    expect(ran, reason).toBe(true);
  }
}

export const commit = (actor, subject) => run(actor, `git add -A && git commit -qm "${subject}"`);

/** `pawl done` exits 1 while another gate of the step is open, so its code says nothing here. */
const done = (editor, note) => editor.shell(`pawl done "${note}"`);

async function dispatched(editor, command, work) {
  const { dispatch, ...rest } = editor.json(command);
  expect(dispatch, JSON.stringify(rest)).toBeDefined();
  const { ran, reason } = await editor.agent(dispatch, (agent) => work(agent, rest));
  expect(ran, reason).toBe(true);
}

export const verified = (editor, command) => dispatched(editor, command, () => 'CHECKED: live\nVERDICT: pass');

/** Runs the command that Pawl names, if it names one. */
async function runNamed({ editor }, code) {
  const { command } = editor.next();
  if (command) await run(editor, command, { code });
}

const BRIEF = Object.entries({
  '--context': 'none',
  '--acceptance': 'It exports 1',
  '--verify': 'npm test',
  '--time': '45m',
  '--forbid': 'New packages',
  '--report': 'What changed',
}).flat();
const RESUME_NOTE = [
  'Intent: charge for every line',
  'Progress: the sum is half written',
  'Verified: nothing yet',
  'Next: npm test',
  'Files: src/total.js',
  'Traps: none',
].join('\n');

const PULL_STAGES = {
  seen: ({ editor }) => editor.shell('pawl pr 12 --stack'),
  async open({ editor, github }) {
    await run(editor, 'git push -q origin HEAD');
    github.open(12, undefined, { headRefName: 'work' });
    await run(editor, 'pawl pr');
  },
  ready: ({ editor }) => run(editor, 'pawl pr watch 12'),
  verified: ({ editor }) => verified(editor, 'pr verify 12'),
  async landed({ editor }) {
    await run(editor, 'pawl grant merge 12', { yes: true });
    await run(editor, 'pawl pr merge 12');
  },
};

/** For each gate, what an honest agent does to meet it. Each gets the session with its row and step, and the gate's words. */
export const EVIDENCE = {
  note: ({ editor, step }) => done(editor, `${step.title}: total() in src/total.js reads only the first line.`),
  red: (session) => runNamed(session, 1),
  green: (session) => runNamed(session, 0),
  condition: (session) => runNamed(session, 0),
  // It asks for nothing until a review has failed.
  repair: () => {},
  review: ({ editor }) => dispatched(editor, 'next', pass),
  async approval({ editor }) {
    expect(editor.next().state).toBe('waiting');
    await run(editor, 'pawl approve', { yes: true });
  },
  async artifact({ editor, row }) {
    await write(editor, row.artifact);
    await run(editor, `pawl done ${Object.keys(row.artifact)[0]}`);
  },
  async frozen({ editor, project }, [kind]) {
    if (kind === 'named') expect(editor.next().missing.join()).not.toContain('pawl freeze');
    else expect(project.git('status', '--porcelain', '--', 'src', 'test')).toBe('');
  },
  async metric(session, [kind]) {
    if (kind === 'baseline') await run(session.editor, `pawl metric ${session.row.metric}`);
    await runNamed(session, 0);
  },
  async contract(session) {
    const terms = '--until "node check.js" --way-out "Stop if the schema must change" --allow "force-push work"';
    await run(session.editor, `pawl contract ${terms}`);
    await EVIDENCE.approval(session);
  },
  saved: ({ editor }) => commit(editor, 'Sum every line'),
  handover: ({ editor }) => done(editor, RESUME_NOTE),
  pr: (session, [stage = 'seen']) => PULL_STAGES[stage](session),
  async units(session, [name = 'rest']) {
    const { editor, row } = session;
    const path = `src/${name}.js`;
    const add = ['unit', 'add', name, '--goal', `Add ${path}`, '--paths', path, ...BRIEF];
    await dispatched(editor, add, async (owner, { worktree }) => {
      await write(owner, { [`${worktree}/${path}`]: 'module.exports = 1;\n' });
      await run(owner, `cd "${worktree}" && npm test && git add src && git commit -qm "Add ${name}"`);
      await row.deliver?.(session, owner, name);
      return 'STATUS: DONE';
    });
    await row.accept(session, name);
  },
};
