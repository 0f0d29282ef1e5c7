import { isCode } from '../../core/checks/code-paths';
import { deny, reaction } from '../../core/events/reaction';
import { placedCommands } from '../../core/events/shell-calls';
import type { Step } from '../../core/ledger/parts';
import { activeRun, type Facts, pathInProject } from '../../core/run/facts';
import type { Run } from '../../core/run/fold';
import { hasGate } from '../../core/run/steps';
import { effectsOf } from '../../lib/shell/effects';
import { oneLine } from '../../lib/text/excerpt';
import { howToAsk } from './asking';
import { mayBeRuled } from './gates/approval';

const builds = (step: Step): boolean => hasGate(step, 'red') || hasGate(step, 'green');

/** The step whose design the user has yet to approve, if nothing is to be built before it. */
function awaitedDesign(run: Run, facts: Facts): Step | undefined {
  const step = run.steps.find((each) => !run.closed.has(each.key) && (builds(each) || hasGate(each, 'approval')));
  const gate = step?.gates.find(({ name, args }) => name === 'approval' && args[0] === 'design');
  return step && gate && !builds(step) && !mayBeRuled(facts, gate) ? step : undefined;
}

function isProjectCode(file: string, facts: Facts): boolean {
  const path = pathInProject(file, facts);
  // Pictures and logs go with a design.
  return !!path && isCode(path) && !/^\.(pawl|git)\/|\.(png|jpe?g|svg|mmd|log)$|^docs?(\/|$)/i.test(path);
}

export const holdCode = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  const run = activeRun(facts);
  if (!run || !awaitedDesign(run, facts)) return undefined;
  const files =
    event.kind === 'before-edit'
      ? [event.path]
      : placedCommands(event.command, facts).flatMap((command) =>
          command.words[0] === 'mkdir' ? [] : effectsOf(command).files.map(({ path }) => path),
        );
  // The ledger may not show yet that the step has closed.
  const position = files.some((file) => isProjectCode(file, facts)) ? facts.position() : undefined;
  const step = position && awaitedDesign(position.run, facts);
  if (!step) return undefined;
  const next = position.current?.need.user ? howToAsk(facts) : '`pawl next` says what the design still needs.';
  return deny(
    `No code is written before the user approves the design ("${oneLine(step.title)}"). ${next} Experiments can go in a folder outside the project.`,
  );
});
