import { combine, type Decided, decide } from '../../src/core/events/decide';
import type { HookEvent } from '../../src/core/events/event';
import { STAGES } from '../../src/core/events/reaction';
import type { RunRecord, SessionEntry, SessionRecord, Step } from '../../src/core/ledger/schema';
import type { Rules } from '../../src/core/rules';
import type { Mark, Repo, Snapshot } from '../../src/core/run/code';
import type { Facts } from '../../src/core/run/facts';
import { fold, type Run, withRecords } from '../../src/core/run/fold';
import type { Abilities } from '../../src/core/run/host';
import { locate } from '../../src/core/run/position';
import { DEFAULTS } from '../../src/core/settings/settings';
import { commandsIn } from '../../src/lib/shell/unwrap';

const repo: Repo = { root: '/shop', main: '/shop', gitDir: '/shop/.git', commonDir: '/shop/.git' };

const ABLE: Abilities = {
  showExitCodes: true,
  showAgentResults: true,
  showSkillLoads: true,
  ask: true,
  addContext: true,
  holdStop: true,
  echoHold: false,
  rewriteInput: true,
  continueAgents: true,
  nameSession: true,
  speakToUser: true,
};

/** Every fact that the core can ask for, held in memory. `files` is the working tree, and nothing is ever committed. */
export function fakeWorld(features: readonly Rules[], can: Partial<Abilities> = {}) {
  const files: Record<string, string> = {};
  const session: SessionEntry[] = [];
  let run: Run | undefined;
  const snapshot = (): Snapshot => ({
    ...{ head: 'first', tree: JSON.stringify(files), dirty: { ...files } },
    ...{ untracked: [], inside: {}, crowds: [], trackedOnly: false },
  });
  const changedSince = ({ dirty }: Mark): string[] =>
    Object.keys({ ...dirty, ...files }).filter((path) => dirty[path] !== files[path]);
  const plain: Rules = {
    name: 'plain',
    sources: [{ kind: 'playbook', accepts: () => true, open: () => ({ source, goal: '', preamble: '', steps: [] }) }],
  };
  const source = { kind: 'playbook', name: 'job', digest: '' } as const;
  const facts: Facts = {
    registry: { features: [plain, ...features], hosts: [] },
    probe: {
      catalog: () => ({ entries: [], faults: [] }),
      findChecks: () => [],
      lastWorkSeen: () => '',
      keptResults: () => [],
      compiledAmong: () => [],
    },
    host: {
      name: 'fake',
      can: { ...ABLE, ...can },
      injectsBootstrap: false,
      agentTool: 'Agent',
      agentType: (agent) => agent,
      agentModel: (model) => model,
      agentArguments: (input) => input,
      models: { mechanical: 'small', code: 'medium', judgement: 'medium', hardest: 'large' },
      localise: (text) => text,
    },
    ...{ session: 'session', cwd: repo.root, now: 0, pluginRoot: '/pawl', repo, snapshot, changedSince, commandsIn },
    repoAt: (path) => (path.startsWith(repo.root) ? repo : undefined),
    workRepo: () => repo,
    checkout: () => ({ branch: 'work', onTrunk: false, createdAt: 0 }),
    attended: () => true,
    settings: () => DEFAULTS,
    sessionLog: <Type extends SessionRecord['type']>(type: Type) =>
      session.filter((entry) => entry.type === type) as SessionEntry<Type>[],
    run: () => run,
    openRuns: () => (run ? [run] : []),
    otherRuns: () => [],
    ofRun: () => facts,
    runFolder: ({ id }) => `/shop/.pawl/runs/${id}`,
    position: () => run && locate(run, facts),
    fixMoment: () => {},
    read: (path) => files[path],
    exists: (path) => path in files,
    checkLine: (line) => ({ key: line, plain: true, parts: [line], preceded: false }),
    withoutPager: (line) => line,
    realPath: (path) => path,
    trunks: () => ['main'],
  };
  /** Appends, and then whatever follows from the evidence. */
  function record(...records: RunRecord[]): void {
    run &&= withRecords(run, records);
    run &&= withRecords(run, locate(run, facts).pending);
  }
  return {
    ...{ facts, files, record },
    start(steps: Step[]): void {
      const place = { root: repo.root, base: snapshot(), host: 'fake', byproducts: [], modes: [] };
      const started = { type: 'started', source, goal: '', preamble: '', steps, ...place, seq: 0, at: '' } as const;
      run = fold('run', { entries: [{ ...started, byproducts: [], modes: [] }], damaged: [] });
      record();
    },
    /** One event through every stage, as the hook pipeline takes it. */
    send: (event: HookEvent): Decided =>
      combine(
        STAGES.map((stage) => {
          const decision = decide(stage, event, facts);
          for (const each of decision.session ?? [])
            session.push({ ...each, seq: session.length, at: '' } as SessionEntry);
          record(...(decision.run ?? []));
          return decision;
        }),
      ),
  };
}
