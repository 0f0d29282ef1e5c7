import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Repo } from '../../core/run/code';
import type { Facts } from '../../core/run/facts';
import { limitsOf } from '../../core/run/host';
import { statusLine, viewOf } from '../../core/run/view';
import { checkList, listChecks, NO_CHECKS } from '../../features/checks/to-run';
import { isSilenced } from '../../hosts/host';
import { isOlder, runProgram, supportedVersion, tryHook, versionIn } from '../../hosts/programs';
import type { HostSetUp } from '../../hosts/set-up';
import { findingLine, messageOf } from '../../lib/problem';
import type { Command } from '../../system/cli/command';
import { canWrite, writableHome } from '../../system/ledger/homes';
import { openRunIds } from '../../system/ledger/runs';
import { sessionsFolder } from '../../system/ledger/sessions';
import { type Env, pluginRoot } from '../../system/plugin/folders';
import { isOnPath } from '../../system/process/run';
import { hooksHeard } from '../hook/hooks-heard';
import { setUps } from '../hosts';

const OLDEST = { node: '20.19', git: '2.36' };

/** An agent's shell may be a sandbox, in which hooks and hosts do not work as they do outside it. */
const inAgentShell = ({ host }: Facts): boolean => setUps().some(({ name }) => name === host.name);

/** Hooks start these by name, so it is the ones on the PATH that count. */
function version(program: keyof typeof OLDEST, env: Env): string {
  const ran = runProgram(env, program, ['--version']);
  // In some sandboxes a Node child prints nothing into a pipe.
  const found = ran && (versionIn(ran.out) ?? (program === 'node' ? process.versions.node : undefined));
  const needed = `Pawl needs ${program} ${OLDEST[program]} or later`;
  if (!found) throw new Error(`not on the PATH. ${needed}.`);
  if (isOlder(found, OLDEST[program])) throw new Error(`${found} is too old. ${needed}.`);
  return `${found} (${needed})`;
}

/** Runs the real hook launcher on a session start that belongs to no session, so that nothing is recorded. */
function hookSelfTest(cwd: string, env: Env): string {
  const host = setUps().find(({ sampleStart }) => sampleStart);
  if (!host || isSilenced(env)) return `silenced by PAWL=${env.PAWL}`;
  const began = performance.now();
  const { stdout, stderr } = tryHook(pluginRoot, host.name, host.sampleStart?.(cwd) ?? {}, env);
  if (!stdout.includes('pawl') || stderr)
    throw new Error(`the session hook gave no bootstrap: ${stderr || stdout}. Run \`pawl install\` again.`);
  return `the session hook answers in ${Math.round(performance.now() - began)} ms`;
}

function installation(host: HostSetUp, facts: Facts, env: Env): string {
  const { cwd, repo, registry, session, host: current } = facts;
  if (inAgentShell(facts) && host.name !== current.name) return 'not checked from inside another editor';
  const { name, isPresent, installedAt, obstacles } = host;
  const present = isPresent(env);
  // A host that is too old may not be able to say what is installed in it.
  const found = present ? supportedVersion(host, env) : undefined;
  const folder = present && !session ? installedAt(env) : undefined;
  if (!folder && name !== current.name)
    return present ? `not installed; \`pawl install ${name}\` does that` : 'editor not found';
  const blocked = [...new Set([cwd, repo?.root ?? cwd].flatMap((project) => obstacles?.(env, project) ?? []))];
  if (blocked.length > 0) throw new Error(blocked.join(' '));
  const limits = registry.hosts.flatMap((each) => (each.name === name ? limitsOf(each) : []));
  const where = `${folder ? `installed at ${folder}` : 'in use'}${found ? `; version ${found}` : ''}`;
  return [where, ...limits.map((limit) => `       ${limit}`)].join('\n');
}

function record(facts: Facts, env: Env): string {
  const { repo, cwd } = facts;
  if (!inAgentShell(facts) && !canWrite(sessionsFolder(env)))
    throw new Error(`${sessionsFolder(env)} cannot be written, so hooks remember nothing. Mend its permissions.`);
  if (!repo) return 'none is kept outside a repository';
  // A project that has had no run is left as it is.
  const home = existsSync(join(repo.main, '.pawl')) ? writableHome(repo) : [repo.main, cwd].find(canWrite);
  if (!home) throw new Error(`nothing can be written in ${repo.main} or ${cwd}, so no run can start.`);
  return `can be written in ${home}`;
}

/** Runs none of them: it looks for the program that each begins with. */
function runnableChecks(facts: Facts, repo: Repo, env: Env): string {
  const checks = listChecks(facts, repo);
  const missing = checks.flatMap(({ name, command, dir }) => {
    const [program = ''] = facts.commandsIn(command)[0]?.words ?? [];
    const places = [resolve(repo.root, dir, program), join(repo.root, 'node_modules/.bin', program)];
    const found =
      ['', 'cd', 'source', '.', 'export', 'set'].includes(program) || isOnPath(program, env) || places.some(existsSync);
    return found ? [] : [`Check ${name} cannot run: \`${program}\` is not installed.`];
  });
  if (missing.length > 0)
    throw new Error(`${missing.join(' ')} Install it, or correct the check with \`pawl config\`.`);
  return checkList(checks).join('\n       ');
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
  summary:
    'Test the installation: versions, the record, the checks, the hooks that have fired, and what each editor cannot enforce.',
  run({ runtime: { env }, workspace }) {
    const facts = workspace.facts();
    const { repo, cwd } = facts;
    const probes: Record<string, () => string> = {
      node: () => version('node', env),
      git: () =>
        `${version('git', env)}; ${repo ? `repository ${repo.root}` : 'not in a repository, so gates stay silent'}`,
      settings: () => `valid; guard ${facts.settings().guard ? 'on' : 'off'}`,
      content: () => content(facts),
      record: () => record(facts, env),
      'test command': () => (repo ? runnableChecks(facts, repo, env) : NO_CHECKS),
      'self-test': () => (inAgentShell(facts) ? 'left out inside an editor; see `hooks`' : hookSelfTest(cwd, env)),
      ...Object.fromEntries(setUps().map((host) => [host.name, () => installation(host, facts, env)])),
      hooks: () => hooksHeard(facts, env),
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
    const lines = checks.map((check) => `${check.ok ? 'ok  ' : 'FAIL'} ${check.name}: ${check.detail}`);
    return { code: ok ? 0 : 2, json: { ok, checks }, text: lines.join('\n') };
  },
};
