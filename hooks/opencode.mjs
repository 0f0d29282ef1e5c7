// Runs inside OpenCode. It passes each event to `run.cjs`, and carries out the answer. A failure lets the action through.
import { spawnSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const UNWATCHED = new Set(['read', 'glob', 'grep', 'list', 'todowrite', 'todoread', 'lsp', 'invalid']);

/** `content` is what `pawl install opencode` made of Pawl's skills, commands and agents. */
export async function start({ client, directory }, content) {
  /** By session: whether it is a subagent's and whose, and where its turn stands. */
  const sessions = new Map();
  let failed = false;

  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const { data } = await client.session.get({ path: { id } });
      const top = data?.parentID ? (await sessionOf(data.parentID)).top : id;
      if (!sessions.has(id)) sessions.set(id, { id, top, isChild: top !== id });
    }
    return sessions.get(id);
  }

  /** Synchronous, so that OpenCode cannot end a turn while its stop is being decided. */
  function send(event, { id, top, isChild, agent }, fields) {
    const payload = { event, directory, session: top, ...(isChild && { agent: id, agentType: agent }), ...fields };
    const options = { input: JSON.stringify(payload), encoding: 'utf8', timeout: 60_000, maxBuffer: 2 ** 26 };
    const { stdout, stderr, error } = spawnSync('node', [join(root, 'hooks/run.cjs'), 'opencode', event], options);
    let answer;
    try {
      answer = JSON.parse(stdout || '');
    } catch {
      const cause = error?.message ?? stderr?.trim().slice(0, 300);
      answer = failed ? {} : { notice: `A Pawl hook failed and let the action through: ${cause}` };
      failed = true;
    }
    const message = answer.notice ?? answer.systemMessage;
    if (message) client.tui.showToast({ body: { message, variant: 'info' } }).catch(() => {});
    return answer;
  }

  function stop(session) {
    const { hold } = send('stop', session, { text: session.said ?? '', continued: session.held });
    if (!hold) return;
    session.held = true;
    const { id, agent, model } = session;
    const body = { agent, model, parts: [{ type: 'text', text: hold, synthetic: true }] };
    client.session.promptAsync({ path: { id }, body }).catch(() => {});
  }

  /** Gives Pawl a subagent's report, and sends the agent back once if Pawl says so. Returns what it then said. */
  async function hearReport(parent, fields) {
    const child = await sessionOf(fields.metadata.sessionId);
    const { hold } = send('reported', parent, { ...fields, text: child.said ?? '' });
    if (!hold) return '';
    const body = { agent: child.agent, model: child.model, parts: [{ type: 'text', text: hold }] };
    await client.session.prompt({ path: { id: child.id }, body });
    send('reported', parent, { ...fields, text: child.said, continued: true });
    return `\n\nSent back by Pawl, it added:\n${child.said}`;
  }

  return {
    async config(config) {
      if (/^(off|0|false)$/i.test(process.env.PAWL ?? '')) return;
      config.skills = { ...config.skills, paths: [...(config.skills?.paths ?? []), content.skills] };
      config.command = { ...content.commands, ...config.command };
      config.agent ??= {};
      for (const [name, agent] of Object.entries(content.agents))
        config.agent[name] = { ...agent, ...config.agent[name] };
    },

    async 'shell.env'({ sessionID }, { env }) {
      env.PATH = [join(root, 'bin'), env.PATH ?? process.env.PATH].join(delimiter);
      if (sessionID) env.PAWL_OPENCODE_SESSION = (await sessionOf(sessionID)).top;
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      const session = Object.assign(await sessionOf(sessionID), {
        agent: message.agent,
        model: message.model,
        said: '',
      });
      if (session.isChild) return;
      const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      const text = typed.map((part) => part.text).join('\n');
      const { context } = send('prompt', session, { text, typed: typed.length > 0, first: !session.begun });
      Object.assign(session, { begun: true, held: session.held && typed.length === 0 });
      const part = { id: `${parts.at(-1)?.id ?? 'prt_'}p`, sessionID, messageID: message.id };
      if (context) parts.push({ ...part, type: 'text', text: context, synthetic: true });
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const session = Object.assign(await sessionOf(sessionID), { calling: true });
      if (UNWATCHED.has(tool)) return;
      const { deny, input } = send('before', session, { tool, call: callID, input: args });
      if (deny) throw new Error(`Pawl refused this. ${deny}`);
      Object.assign(args, input);
    },

    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      if (UNWATCHED.has(tool) || typeof result?.output !== 'string') return;
      const { output, metadata: { exit, sessionId, background } = {} } = result;
      const fields = { tool, call: callID, input: args, output, metadata: { exit, sessionId, background } };
      const session = await sessionOf(sessionID);
      if (tool === 'task' && sessionId && !background) result.output += await hearReport(session, fields);
      const { context } = send('after', session, fields);
      if (context) result.output += `\n\n${context}`;
    },

    async 'experimental.text.complete'({ sessionID }, { text }) {
      (await sessionOf(sessionID)).said = text;
    },

    async 'experimental.session.compacting'({ sessionID }) {
      (await sessionOf(sessionID)).compacting = true;
    },

    async event({ event: { type, properties } }) {
      const { part } = properties ?? {};
      const session = sessions.get(part?.sessionID ?? properties?.sessionID);
      if (!session || session.isChild) return;
      if (type === 'session.compacted') send('compacted', session);
      // `session.idle` comes too late: `opencode run` has ended by then.
      if (type !== 'message.part.updated' || part.type !== 'step-finish') return;
      const ended = part.reason === 'stop' && !session.calling && !session.compacting;
      Object.assign(session, { calling: false, compacting: false });
      if (ended) stop(session);
    },
  };
}
