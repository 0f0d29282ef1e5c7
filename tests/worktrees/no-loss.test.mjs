import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectAt, scratch } from '../support/project.mjs';
import { linesOnDisk, script, shop } from './shop.mjs';

// A stand-in for git counts Pawl's calls. At one the user saves a file, and at another Pawl is killed.
const COUNTING_GIT = `n=$(($(cat "$COUNTER") + 1)); echo $n >"$COUNTER"
if [ $n = "$SAVE_AT" ]; then mkdir -p "\${FILE%/*}"; echo "$TEXT" >>"$FILE"; fi
if [ $n = "$KILL_AT" ]; then kill -KILL $PAWL_PID; exit 1; fi
exec ${spawnSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).stdout.trim()} "$@"`;

const IGNORED = ['out/results.csv', 'node_modules/fork/index.js', 'trial.log'];
/** These keep a worktree from being removed, so they are planted less often. */
const HOLDING = ['.env', 'notes.txt', 'drafts/idea.py', 'tracked.txt'];

const task = (n) => `### Task ${n}: Write f${n}

**Files:**
- Create: \`f${n}.txt\`

- [ ] **Step 1: Write it**

\`\`\`text
hello
\`\`\`

- [ ] **Step 2: Check it**

Run: \`test -f f${n}.txt\`
Expected: PASS
`;

function world(seed) {
  let state = seed * 2654435761;
  const below = (n) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % n;
  };
  const pick = (list) => list[below(list.length)];
  const main = shop({ '.gitignore': '.env\nout\nnode_modules\n*.log\n', 'tracked.txt': 'tracked\n' });
  const tools = projectAt(scratch(), main.env);
  script(tools, 'git', COUNTING_GIT);
  const seen = { planted: [], unquotable: [], log: [] };

  /** Without hooks, what is saved in a run's own checkout while it is open counts as its change, and is reviewed. */
  function planting(checkout, runIsOpen) {
    const path = pick(below(checkout === main ? 2 : 8) ? IGNORED : HOLDING);
    const text = `planted-${seen.log.length}-${below(1e6)}-end`;
    const note = () => {
      seen.planted.push(text);
      if (!runIsOpen || [...IGNORED, '.env'].includes(path)) seen.unquotable.push(text);
    };
    seen.log.push(`${text} in ${join(checkout.root, path)}`);
    return { FILE: join(checkout.root, path), TEXT: text, note };
  }

  function plant(checkout, runIsOpen = false) {
    const { note, ...env } = planting(checkout, runIsOpen);
    main.run('sh', ['-c', 'mkdir -p "$(dirname "$FILE")"; echo "$TEXT" >>"$FILE"'], { env });
    note();
  }

  /** Runs a command while the user saves a file in `at`. Half of the time it is killed, and then run again. */
  function risk(checkout, args, calls, at = checkout) {
    const { note, ...file } = planting(at, true);
    const [SAVE_AT, KILL_AT, COUNTER] = [1 + below(calls), below(2) * (1 + below(calls)), join(tools.root, 'count')];
    tools.write({ count: '0' });
    const env = { ...file, SAVE_AT, KILL_AT, COUNTER, TMPDIR: tools.root, PATH: `${tools.root}:${main.env.PATH}` };
    const { code, all } = checkout.run('sh', ['-c', `PAWL_PID=$$ exec pawl ${args}`], { env });
    if (Number(tools.read('count')) >= SAVE_AT) note();
    seen.log.push(
      `pawl ${args}: save at ${SAVE_AT}, kill at ${KILL_AT} of ${tools.read('count').trim()}, ${code}\n${all.slice(0, 300)}`,
    );
    if (code === null) seen.log.push(checkout.pawl(args).all.slice(0, 300));
  }

  function build(checkout, name) {
    checkout.write({ [name]: 'hello\n' });
    checkout.git('add', name);
    checkout.git('commit', '-qm', name, name);
  }

  const inFolder = (name) => projectAt(join(main.root, '.worktrees', name), main.env);
  const episodes = {
    worktree(n) {
      risk(main, `worktree w${n}`, 16);
      const tree = inFolder(`w${n}`);
      build(tree, `work${n}.txt`);
      plant(tree);
      if (below(2)) risk(tree, 'check', 6);
      const ending = pick(['merge', 'merge', 'discard', 'cleanup']);
      if (ending === 'cleanup') main.git('merge', '-q', `w${n}`);
      const args = { merge: `finish merge w${n}`, discard: `finish discard w${n} --confirm w${n}` }[ending];
      risk(main, args ?? 'cleanup --remove', ending === 'merge' ? 50 : 15, pick([main, tree, tree]));
    },
    undo() {
      main.pawl('start autonomous-run goal');
      main.pawl(['contract', '--until', 'test -f never', '--way-out', 'stop']);
      main.write({ 'app.txt': 'attempt', ...(below(2) && { '.gitignore': 'other\n' }) });
      plant(main, true);
      risk(main, 'round undo attempt', 25);
      main.pawl('abandon');
      main.git('checkout', 'HEAD', 'app.txt', '.gitignore');
    },
    lanes(n) {
      main.write({ [`docs/plans/${n}.md`]: `# Files\n\n**Goal:** Write files.\n\n${task(`${n}1`)}\n${task(`${n}2`)}` });
      main.pawl(`start docs/plans/${n}.md --parallel`);
      risk(main, 'lanes', 20);
      const lanes = readdirSync(join(main.root, '.worktrees')).filter((name) => name.includes(`task-${n}`));
      expect(lanes, seen.log.join('\n')).toHaveLength(2);
      for (const [at, lane] of lanes.map(inFolder).entries()) {
        lane.pawl('check');
        build(lane, `f${n}${at + 1}.txt`);
        for (const args of ['check', 'verdict pass', 'verdict pass']) lane.pawl(args);
        if (below(2)) plant(lane, true);
      }
      risk(main, 'lanes', 70, inFolder(pick(lanes)));
      for (const args of ['check', 'abandon']) main.pawl(args);
    },
  };
  return { main, seen, episodes, plant, below };
}

const SEEDS = (process.env.PAWL_SEEDS ?? '1,2').split(',').map(Number);

test.each(SEEDS)(
  'seed %i: every planted byte can still be found, and none is in a brief',
  { timeout: 300_000 },
  (seed) => {
    const { main, seen, episodes, plant, below } = world(seed);
    main.git('switch', '-qc', 'f');
    const left = ['worktree', 'worktree', 'undo', seed % 2 ? 'lanes' : 'worktree'];
    for (let n = 1; left.length > 0; n++) {
      plant(main);
      episodes[left.splice(below(left.length), 1)[0]](n);
      // Git's compressed objects do not count: the bytes must be in a file that a person can open.
      const found = linesOnDisk(main, 'planted-[0-9-]+end');
      expect(
        seen.planted.filter((text) => !found.includes(text)),
        seen.log.join('\n'),
      ).toEqual([]);
    }
    const quoted = linesOnDisk(main, 'planted-[0-9-]+end', '--include=*.md');
    expect(
      seen.unquotable.filter((text) => quoted.includes(text)),
      seen.log.join('\n'),
    ).toEqual([]);
    expect(existsSync(join(main.root, '.git/MERGE_HEAD')) || main.git('branch', '--show-current')).toBe('f');
    // The sequence did reach the steps that delete and that write briefs.
    if (process.env.PAWL_SEEDS)
      console.log(
        'STAT',
        seed,
        seen.planted.length,
        seen.log
          .join('\n')
          .match(
            /Set aside|Merged \S+|Removed the|^removed|null|Took back|Error.*|ENOENT.*|failed in.*|No lanes|could not.*/gm,
          )
          .join('|'),
      );
    expect(seen.log.join('\n')).toMatch(/Set aside|Took back/);
    if (seed % 2) expect(linesOnDisk(main, '^.hello', '--include=*.md')).toContain('+hello');
  },
);
