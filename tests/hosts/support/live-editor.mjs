import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { adapters } from '../../../src/app/hosts';
import { PLUGIN } from '../../support/project.mjs';
import { scriptedModel } from './model.mjs';
import { HOSTS, hostEnv, startHost } from './real-hosts.mjs';

/** Only a subagent's requests hold the opening of its own instructions. */
const AGENT_OPENINGS = ['implementer', 'reviewer'].map(
  (role) => readFileSync(join(PLUGIN, `agents/${role}.md`), 'utf8').match(/\n---\s+(.{40})/)[1],
);

function queue() {
  const [items, takers] = [[], []];
  return {
    put: (item) => (takers.length > 0 ? takers.shift()(item) : items.push(item)),
    take: () => (items.length > 0 ? Promise.resolve(items.shift()) : new Promise((taken) => takers.push(taken))),
  };
}

/**
 * A real host with Pawl installed, and the test as its model. It has the methods of `claudeEditor`: each answers the
 * request that is waiting, and gives what the model is shown next.
 */
export const liveEditor = (name) => (project) => {
  const [host, adapter, env] = [HOSTS[name], adapters.find((each) => each.name === name), hostEnv(project)];
  const [mainRequests, agentRequests] = [queue(), queue()];
  let [model, running] = [];

  const sessionId = () =>
    readdirSync(join(project.home, '.local/state/pawl/sessions'))
      .find((file) => file.endsWith('.jsonl'))
      .replace('.jsonl', '');

  function actor(requests) {
    const self = {
      /** Undefined if the host ends instead of asking the model again. */
      async listen() {
        self.waiting = await requests.take();
        if (process.env.PAWL_TEST_TRACE) console.log(self.waiting?.fresh.slice(-900) ?? (await running.ended));
        return self.waiting;
      },
      async use(turn) {
        self.waiting.answer(turn);
        const { fresh } = (await self.listen()) ?? expect.fail(`${name} ended: ${(await running.ended).stderr}`);
        const ran = !host.refused.test(fresh);
        const code = host.exit && ran ? Number(fresh.match(host.exit)?.[1] ?? 0) : undefined;
        const permission = ran ? undefined : host.asked?.test(fresh) ? 'ask' : 'deny';
        return { ran, permission, code, output: fresh, context: fresh, reason: ran ? '' : fresh };
      },
      shell: (command) => self.use(host.shell(command)),
      write(path, content) {
        mkdirSync(dirname(join(project.root, path)), { recursive: true });
        return self.use(
          host.write(join(project.root, path), content, project.has(path) ? project.read(path) : undefined),
        );
      },
    };
    return self;
  }
  const main = actor(mainRequests);
  const asShell = () => ({ env: host.shellEnv(sessionId()) });

  return {
    name,
    shell: main.shell,
    write: main.write,
    use: main.use,
    next: () => project.json('next', asShell()),
    json: (args) => project.json(args, asShell()),

    async start() {
      expect(project.pawl(['install', name], { env })).toMatchObject({ code: 0 });
      model = await scriptedModel(
        (request) =>
          new Promise((answer) => {
            const fromAgent = AGENT_OPENINGS.some((opening) => request.all.includes(opening));
            (fromAgent ? agentRequests : mainRequests).put({ ...request, answer });
          }),
      );
      onTestFinished(() => model.close());
    },

    /** Each prompt is one start of the program, which resumes the session. */
    async prompt(text) {
      const started = startHost(name, project, model.url, host.session(text, running && sessionId()));
      running = started;
      onTestFinished(() => started.stop());
      started.ended.then(() => mainRequests.put(undefined));
      const { fresh, all } = (await main.listen()) ?? expect.fail(`${name} ended: ${(await started.ended).stderr}`);
      return { context: fresh, all };
    },

    async stop() {
      main.waiting.answer({ say: 'Done.' });
      const held = await main.listen();
      return { hold: held?.fresh ?? '', ...(!held && (await running.ended)) };
    },

    /** `work` gets the subagent's own tools, and its first request as `given`. It returns the report. */
    async agent(input, work) {
      const sub = actor(agentRequests);
      const called = main.use(host.agent(adapter.agentArguments(input)));
      const refused = called.then((result) => (result.ran && host.wait ? new Promise(() => {}) : result));
      const first = await Promise.race([sub.listen(), refused]);
      if (!first.answer) {
        agentRequests.put(undefined);
        return first;
      }
      const report = await work({ ...sub, given: first.all });
      const ending = host.report?.(report) ?? { say: report };
      sub.waiting.answer(ending);
      // An agent that is sent back repeats itself.
      const repeating = sub.listen().then((again) => again?.answer(ending) ?? again);
      let result = await called;
      while (host.wait && !result.output.includes('FINAL_ANSWER')) result = await main.use(host.wait);
      if ((await Promise.race([repeating, Promise.resolve().then(() => 'idle')])) === 'idle')
        agentRequests.put(undefined);
      return result;
    },
  };
};
