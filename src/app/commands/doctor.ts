import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { projectTest } from '../../core/checks/test-command';
import type { Facts } from '../../core/run/facts';
import { statusLine, viewOf } from '../../core/run/view';
import type { HostSetUp } from '../../hosts/set-up';
import { messageOf } from '../../lib/problem/errors';
import { findingLine } from '../../lib/problem/finding';
import type { Command } from '../../system/cli/command';
import { git } from '../../system/git/git';
import { openRunIds } from '../../system/ledger/runs';
import { readSession, sessionsFolder } from '../../system/ledger/sessions';
import { type Env, pluginRoot } from '../../system/plugin/folders';
import { setUps } from '../set-ups';

/** Runs the real hook launcher on a session start that belongs to no session, so that nothing is recorded. */
function hookSelfTest(cwd: string, env: Env): string {
  if (env.PAWL === 'off') return 'silenced by PAWL=off';
  const began = performance.now();
  const input = JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup', cwd });
  const { stdout, stderr } = spawnSync(process.execPath, [join(pluginRoot, 'hooks/run.cjs'), 'claude'], {
    env,
    input,
    encoding: 'utf8',
    timeout: 30_000,
  });
  if (!stdout.includes('additionalContext'))
    throw new Error(`the session hook gave no bootstrap: ${stderr || stdout}. Run \`pawl install\` again.`);
  return `the session hook answers in ${Math.round(performance.now() - began)} ms`;
}

const HOOK_OF_RECORD = {
  opened: 'session start',
  prompted: 'prompt',
  'check-began': 'before a tool',
  checked: 'after a tool',
};

function hooksSeen({ session }: Facts, env: Env): string {
  const folder = sessionsFolder(env);
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.jsonl')) : [];
  const newest = files
    .map((name) => ({ name, at: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.at - a.at)[0];
  const id = session ?? (newest && basename(newest.name, '.jsonl'));
  const entries = id ? readSession(env, id) : [];
  if (entries.findLast((entry) => entry.type === 'switched')?.off) return 'silenced by /pawl:off; /pawl:on undoes that';
  const seen = Object.entries(HOOK_OF_RECORD).flatMap(([type, hook]) => {
    const at = entries.findLast((entry) => entry.type === type)?.at;
    return at ? [`${hook} at ${at.slice(0, 19)}Z`] : [];
  });
  return seen.length > 0
    ? `${session ? 'this' : 'the latest'} session: ${seen.join(', ')}`
    : 'none has run yet; start a new editor session';
}

function installation({ name, isPresent, installedAt }: HostSetUp, env: Env): string {
  if (!isPresent(env)) return 'editor not found';
  const folder = installedAt(env);
  return folder ? `installed at ${folder}` : `not installed; \`pawl install ${name}\` does that`;
}

function content(facts: Facts): string {
  const { entries, faults } = facts.probe.catalog();
  if (faults.length > 0) throw new Error(faults.map((fault) => findingLine(fault.path, fault)).join('\n'));
  return `${entries.length} files`;
}

function boundRun(facts: Facts): string {
  const open = facts.repo && !facts.session ? openRunIds(facts.repo) : [];
  if (open.length > 1) return `several are open: ${open.join(', ')}`;
  const position = facts.position();
  const others = facts.otherRuns().map(({ id }) => id);
  const own = position
    ? `${position.run.start.source.name}: ${statusLine(viewOf(position, facts), position.run)}`
    : 'none is bound';
  return others.length > 0 ? `${own}; also open: ${others.join(', ')}` : own;
}

export const doctor: Command = {
  name: 'doctor',
  effect: 'reads',
  usage: '',
  summary: 'Test the installation, and show which hooks have run and which run is bound.',
  run({ runtime: { env }, workspace }) {
    const facts = workspace.facts();
    const { repo, cwd } = facts;
    const probes: Record<string, () => string> = {
      node: () => process.version,
      git: () =>
        `${git(cwd, ['--version']).trim()}; ${repo ? `repository ${repo.root}` : 'not in a repository, so gates stay silent'}`,
      settings: () => `valid; guard ${facts.settings().guard ? 'on' : 'off'}`,
      content: () => content(facts),
      'test command': () =>
        (repo && projectTest(facts, repo.root)?.check.command) ||
        'none found; `pawl config set testCommand CMD` names one',
      'self-test': () => hookSelfTest(cwd, env),
      ...Object.fromEntries(setUps.map((host) => [host.name, () => installation(host, env)])),
      hooks: () => hooksSeen(facts, env),
      run: () => boundRun(facts),
    };
    const checks = Object.entries(probes).map(([name, probe]) => {
      try {
        return { name, ok: true, detail: probe() };
      } catch (error) {
        return { name, ok: false, detail: messageOf(error) };
      }
    });
    const ok = checks.every((check) => check.ok);
    return {
      code: ok ? 0 : 2,
      json: { ok, checks },
      text: checks.map((check) => `${check.ok ? 'ok  ' : 'FAIL'} ${check.name}: ${check.detail}`).join('\n'),
    };
  },
};
