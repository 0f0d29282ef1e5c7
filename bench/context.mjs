import { basename } from 'node:path';
import { newText, textOf } from '../tests/support/drive.mjs';
import { driveHost } from '../tests/support/host.mjs';
import { bugFix, ideaToMerge } from '../tests/support/journeys.mjs';
import { taskText } from '../tests/support/plans.mjs';
import { makeProject, PLUGIN } from '../tests/support/project.mjs';
import { peerJourneys } from './peer-journeys.mjs';
import { tokens } from './timing.mjs';

/** What a plugin adds to the host's first request. */
async function alwaysOn(plugin) {
  const project = makeProject();
  const first = async (pluginDirs) => {
    const { system, messages, tools } = (await driveHost(project, { pluginDirs, script: ['Hello.'] })).requests[0].body;
    return {
      bytes: Buffer.byteLength(JSON.stringify([system, messages, tools])),
      tokens: tokens(textOf([system, messages])),
    };
  };
  const [without, loaded] = [await first([]), await first([plugin])];
  return { bytes: loaded.bytes - without.bytes, tokens: loaded.tokens - without.tokens };
}

/** The call that a request answers. Of several in one message, Pawl's. */
function lastCall({ body }) {
  const content = body.messages.findLast(({ role }) => role === 'assistant')?.content;
  const calls = content?.filter?.(({ type }) => type === 'tool_use') ?? [];
  return calls.find(({ input }) => /\bpawl /.test(input.command ?? '')) ?? calls[0];
}

/** The text that Pawl put into one request of the controller: skills, hook context, refusals and all CLI output. */
function controllerText(request, first) {
  const text = newText(request);
  const call = lastCall(request);
  if (call?.name === 'Skill' || /\bpawl /.test(call?.input.command ?? ''))
    return text.replace(/# Environment update.*/s, '');
  const own = text.match(/(Base directory for this skill|\S+ hook (additional context|error)).*/s)?.[0] ?? '';
  // The first request's session hook and listings are the always-on figure.
  return first ? own.replace(/(SessionStart\S* hook|# Environment\n).*?(?=UserPromptSubmit hook|$)/s, '') : own;
}

/** A subagent's definition, its brief without the plan's own text and the diff, `pawl` output and any hook text. */
function agentText(request, definitions) {
  const text = newText(request);
  const hostsOwn = /\n+(The following deferred tools|# Environment\n).*/s;
  const brief = text.match(/Follow this brief.*/s)?.[0].replace(hostsOwn, '');
  if (!brief) return controllerText(request, false);
  const isFirst = request.body.messages.every(({ role }) => role !== 'assistant');
  const definition = isFirst ? definitions[/-review\.md$/m.test(brief) ? 'reviewer' : 'implementer'] : '';
  const own = brief.replace(/^```diff\n.*?^```$/gms, '');
  return [1, 2, 3, 4, 5].reduce((rest, n) => rest.replace(taskText(n).trim(), ''), `${definition}\n${own}`);
}

function journeyCost({ project, result: { requests } }, base) {
  if (!requests.some((request) => newText(request).includes('Pawl: complete')))
    throw new Error('The journey did not complete, so its cost says nothing.');
  const definitions = Object.fromEntries(
    ['implementer', 'reviewer'].map((name) => [name, project.pawl(['show', name]).out]),
  );
  const sum = (texts) => texts.reduce((total, text) => total + tokens(text), 0);
  const main = requests.filter(({ kind }) => kind === 'main');
  const controller = base + sum(main.map((request, n) => controllerText(request, n === 0)));
  const agents = sum(requests.filter(({ kind }) => kind === 'sub').map((request) => agentText(request, definitions)));
  const calls = main.map(lastCall);
  const dispatching = calls.slice(
    calls.findIndex((call) => call?.name === 'Agent'),
    calls.findLastIndex((call) => call?.name === 'Agent'),
  );
  return {
    controller,
    turns: main.length,
    all: controller + agents,
    // The one run of the whole suite is work, with or without Pawl.
    bookkeeping: dispatching.filter((call) => /\bpawl (?!check)/.test(call?.input.command ?? '')).length,
  };
}

export async function measure({ peers = [] } = {}) {
  const base = await alwaysOn(PLUGIN);
  const [plan, fix] = [journeyCost(await ideaToMerge(), base.tokens), journeyCost(await bugFix(), base.tokens)];
  const read = journeyCost(await bugFix({ reading: true }), base.tokens);
  const rows = [
    { measure: 'Always-on context', value: base.bytes, unit: 'bytes', limit: 2900 },
    { measure: 'Idea to merge with five tasks: controller', value: plan.controller, unit: 'tokens', limit: 9300 },
    { measure: 'Idea to merge with five tasks: all agents', value: plan.all, unit: 'tokens', limit: 16_400 },
    { measure: 'Bookkeeping turns between dispatches', value: plan.bookkeeping, unit: 'turns', limit: 0 },
    { measure: 'Bug fix, scripted as its playbook says: main agent', value: fix.turns, unit: 'turns' },
    { measure: 'Bug fix through /poteto-mode, with its reviewer', value: fix.all, unit: 'tokens', limit: 3500 },
    {
      measure: 'With four principles and opening-a-pr read: controller',
      value: read.controller,
      unit: 'tokens',
      limit: 3500,
    },
    { measure: 'With four principles and opening-a-pr read: all agents', value: read.all, unit: 'tokens' },
  ];
  for (const peer of peers) {
    const theirs = await alwaysOn(peer);
    rows.push(
      { measure: `${basename(peer)}: always-on context`, value: theirs.bytes, unit: 'bytes' },
      ...peerJourneys(peer, theirs.tokens),
    );
  }
  return rows;
}
