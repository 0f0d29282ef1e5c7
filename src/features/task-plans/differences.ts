import type { Facts } from '../../core/run/facts';
import { FILE_MADE, MAKES_FILE } from '../../lib/languages/task-plan-labels';
import { count, oneLine } from '../../lib/text/excerpt';
import { besidePlan, openBoxes, type Phase } from './task-plan';

const PATH = /(?<![\w@./:-])[\w@.-]{1,80}(?:\/[\w@.-]{1,80}){1,12}\.[A-Za-z]\w{0,7}(?![\w/*{-])/;

/** The files that a phase's ticked boxes claim to have made, and that are not there. */
export function absentFiles(phase: Phase, planPath: string, facts: Facts, changed: readonly string[]): string[] {
  return phase.boxes.flatMap(({ ticked, text }) => {
    const match = ticked ? text.match(PATH) : null;
    if (!match) return [];
    const [path, from = 0] = [match[0], match.index];
    const claims = MAKES_FILE.test(text.slice(0, from)) || FILE_MADE.test(text.slice(from + path.length));
    const there = () =>
      facts.exists(path) ||
      facts.exists(besidePlan(planPath, path)) ||
      changed.some((each) => each.endsWith(`/${path}`));
    return claims && !there() ? [path] : [];
  });
}

export function completeWithOpenBoxes(phase: Phase): string | undefined {
  const open = phase.status === 'complete' ? openBoxes(phase).length : 0;
  return open > 0 ? `says complete with ${count(open, 'box', 'boxes')} open` : undefined;
}

/** Where the plan says more than its own boxes, or the repository, bear out. */
export const differences = (
  phases: readonly Phase[],
  planPath: string,
  facts: Facts,
  changed: readonly string[],
): string[] =>
  phases.flatMap((phase) => {
    const absent = absentFiles(phase, planPath, facts, changed).map((path) => `ticks ${path}, which does not exist`);
    return [completeWithOpenBoxes(phase), ...absent].flatMap((what) =>
      what ? `${oneLine(phase.title, 60)} ${what}.` : [],
    );
  });
