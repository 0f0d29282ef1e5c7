import type { Decision } from '../../core/events/reaction';
import { fieldOf, textOf } from '../payload';
import { type Heard, permission, type Reading, refusal } from './reading';
import { endTask, linked, openTasks, plainId, promptDigest, roleOf, saveTask, type Task, tasksOf } from './tasks';

const typeOf = (value: unknown): string => textOf(value, 'subagent_type').replace(/^pawl:/, '');

/** The input that Pawl wants in place of the model's, if they differ. */
function rewritten(input: unknown, { agentInput }: Decision): object | undefined {
  if (!agentInput?.prompt) return undefined;
  const { prompt, model } = agentInput;
  const reviewer = roleOf(typeOf(input), prompt) === 'reviewer';
  const given: { resume?: unknown } = Object.assign({}, input);
  // Resumed or forked, a reviewer would carry the author's context.
  const { resume, ...fresh } = given;
  const otherModel = model !== undefined && model !== 'inherit' && model !== textOf(input, 'model');
  if (prompt === textOf(input, 'prompt') && !otherModel && !(reviewer && resume)) return undefined;
  return { ...(reviewer ? fresh : given), prompt, ...(otherModel && { model }) };
}

export function beforeTask({ payload, top, expectChild }: Heard): Reading {
  const input = fieldOf(payload, 'tool_input');
  const [type, prompt, model] = [typeOf(input), textOf(input, 'prompt'), textOf(input, 'model')];
  const call = plainId(textOf(payload, 'tool_use_id'));
  const known = openTasks(top).find((task) => task.call === call);
  // Without a prompt this is some other shape of input, and `subagentStart` will say more.
  if (!prompt || !call || (known && !known.rewritten)) return { events: [] };
  return {
    events: [{ kind: 'before-agent', call, type, prompt, model }],
    answer(decision) {
      const refused = refusal(decision);
      if (refused) return refused;
      const updated = rewritten(input, decision);
      const sent = decision.agentInput?.prompt ?? prompt;
      const background = fieldOf(input, 'run_in_background') === true;
      const task = { call, role: roleOf(type, sent), prompt: promptDigest(sent), background, rewritten: !!updated };
      if (!known) saveTask(top, task);
      expectChild();
      return updated ? { updated_input: updated } : {};
    },
  };
}

/** The Task call that a subagent event is about: by its id, else the one with this prompt that has no subagent yet. */
function taskOf({ payload, top }: Heard): Task | undefined {
  const ids = ['subagent_id', 'tool_call_id'].map((key) => plainId(textOf(payload, key)));
  const prompt = promptDigest(textOf(payload, 'task'));
  const tasks = tasksOf(top);
  return (
    tasks.findLast(({ call, agent = call }) => ids.includes(call) || ids.includes(agent)) ??
    tasks.findLast((task) => !task.ended && !task.agent && task.prompt === prompt)
  );
}

export function subagentStart(heard: Heard): Reading {
  const { payload, top, expectChild } = heard;
  const [type, prompt, agent] = [typeOf(payload), textOf(payload, 'task'), plainId(textOf(payload, 'subagent_id'))];
  const known = taskOf(heard);
  if (known) {
    saveTask(top, { ...known, agent });
    return { events: [linked(known)] };
  }
  if (!agent) return { events: [] };
  return {
    events: [{ kind: 'before-agent', call: agent, type, prompt, model: '' }],
    answer(decision) {
      const { subagent_type: reviewer, prompt: brief } = decision.agentInput ?? {};
      // Only a run's reviewer is given a whole input. It may be told nothing else, and it is too late to rewrite that.
      const steered = reviewer !== undefined && brief !== prompt.trim();
      const refused = steered
        ? permission(
            'deny',
            `Dispatch the reviewer with this Task input, unchanged: ${JSON.stringify(decision.agentInput)}`,
          )
        : refusal(decision);
      if (refused) return refused;
      saveTask(top, {
        call: agent,
        agent,
        role: roleOf(type, prompt),
        prompt: promptDigest(prompt),
        background: false,
      });
      expectChild();
      return {};
    },
  };
}

export function subagentStop(heard: Heard): Reading {
  const task = taskOf(heard);
  const finished = textOf(heard.payload, 'status') === 'completed';
  return { events: task ? endTask(heard.top, task, finished ? textOf(heard.payload, 'summary') : '') : [] };
}

/** The Task tool's output has no documented shape, so no report is read from it. It does bring the next step. */
export function afterTask({ payload, top }: Heard): Reading {
  const call = plainId(textOf(payload, 'tool_use_id'));
  const task = tasksOf(top).find((each) => each.call === call);
  const launched = task?.background && !task.ended && textOf(payload, 'hook_event_name') === 'postToolUse';
  return { events: task && !launched ? [...endTask(top, task), { ...linked(task), ended: true }] : [] };
}
