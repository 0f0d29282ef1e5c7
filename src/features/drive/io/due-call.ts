import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { mayResume } from '../../../core/agents/dispatch';
import { implementersOf } from '../../../core/agents/rounds';
import { markOf } from '../../../core/checks/check-record';
import type { CurrentStep } from '../../../core/run/facts';
import { entriesOf, hasGate } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { sourceOf } from '../../../core/run/source';
import { asData, fewOf } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { succeeds } from '../../../system/files';
import type { Workspace } from '../../../system/workspace/workspace';
import { isTestFile } from '../../checks/runners/test-files';
import { callMade, pendingCalls } from '../../reviews/pending-call';
import { costText, drivenSections } from '../wording';
import { agentFor, modelFor, roleText } from './agents';
import { noteUsersEdits } from './commit';
import { ask, type Driver, Stop } from './driver';

/** The reviewer and the user both hear of it. It stops nothing, since plans often leave out a file that a task needs. */
function strayRuling({ step }: StepContext, changed: readonly string[]) {
  const named = (path: string): boolean => step.files?.some((each) => `${path}/`.startsWith(each)) ?? false;
  const stray = step.files?.length ? changed.filter((path) => !named(path) && !isTestFile(path)) : [];
  const decision = `${step.id} also changed ${fewOf(stray, 10)}, which it does not name`;
  const reasons = { why: 'Its implementer edited them.', cost: 'A change that nobody asked for.', evidence: '' };
  return stray.length > 0 ? [{ type: 'ruling', step: step.key, decision, byPawl: true, ...reasons } as const] : [];
}

/** An agent with no shell may have no way to make a folder. Git does not see an empty one. */
function makeFolders({ run, step, facts }: StepContext): void {
  const folders = (step.files ?? []).map((path) => facts.realPath(dirname(resolve(run.root, path))));
  for (const folder of folders)
    if (/^[^*{<]+$/.test(pathWithin(run.root, folder) ?? '')) succeeds(() => mkdirSync(folder, { recursive: true }));
}

/** Makes the due call. It is recorded with its answer, so one that is cut off leaves nothing to wait for. */
export async function callDue(driver: Driver, workspace: Workspace, context: CurrentStep, refusal = ''): Promise<void> {
  const { run, step, need, facts } = context;
  const asWork = { ...context, step: { implementer: 'code' as const, ...step }, need: { ...need, work: true } };
  const [call] = pendingCalls(need.review ? context : asWork);
  if (!call) throw new Stop('decision');
  const { role, tier } = call;
  const agent = agentFor(role, driver.top);
  const model = modelFor(agent, tier, driver.top);
  const last = implementersOf(context).at(-1);
  const resumes = role === 'implementer' && last && mayResume(context, last, model);
  const earlier = entriesOf(run, 'called').find((each) => each.call === last?.call && each.program === agent.name);
  const runsCommands = typeof agent.runs === 'string' || agent.runs.implementerRunsCommands;
  const more = role === 'reviewer' ? '' : drivenSections(context, runsCommands, refusal);
  const [before, label] = [markOf(facts.snapshot()), call.input.description];
  if (role === 'implementer' && !runsCommands) makeFolders(context);
  const answer = await ask(driver, workspace, {
    ...{ role, label, model, resume: resumes ? earlier?.session : undefined },
    prompt: `${roleText(role)}\n\n# Your brief: ${label}\n\n${call.brief}\n${more}`,
    recorded: run.id === driver.top.facts().run()?.id,
  });

  workspace.refresh();
  const [{ session, name, message, usage }, now] = [answer, workspace.facts()];
  const id = `${name.replace(/the .* /, '')}-${randomUUID().slice(0, 8)}`;
  const changed = now.changedSince(before);
  const stray = role === 'implementer' ? strayRuling(context, changed) : [];
  const planEdited = run.start.source.kind === 'plan' && sourceOf(run, now).amend?.(run, now);
  const made = callMade(call, { agent: id, model: model ?? '', message, ...usage }, now);
  workspace.record([...made, { type: 'called', call: id, program: name, session }, ...stray]);
  const { status, pass } = workspace.facts().run()?.dispatches.at(-1)?.report ?? {};
  const word =
    role === 'implementer' ? (status ?? 'no status') : pass === undefined ? 'no verdict' : pass ? 'pass' : 'fail';
  driver.progress.say([label, name, word, costText(usage), ...stray.map((each) => each.decision)].join(' · '));
  const undo = `during ${label}. Undo that, unless you meant it.`;
  if (planEdited) throw new Stop('decision', `${run.start.source.name} was edited ${undo}`);
  const way = `Answer it: \`pawl done "ANSWER"\`.\n${asData(message, 800)}`;
  // Only a plan's steps have a gate that hears the implementer.
  if (status && !status.startsWith('DONE') && role === 'implementer' && !hasGate(step, 'work'))
    throw new Stop('decision', `The implementer reported ${status}. ${way}`);
  if (role === 'implementer' || changed.length === 0) return;
  // A host's program reviews read-only. Pawl cannot know that of a command.
  if (typeof agent.runs === 'string') throw new Stop('decision', `${fewOf(changed)} changed ${undo}`);
  noteUsersEdits(workspace, before);
}
