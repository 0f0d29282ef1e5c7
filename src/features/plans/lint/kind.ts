import { basename, dirname } from 'node:path';
import { PHASE_LINE, SPEC_TITLE, STATUS_LINE } from '../../../lib/languages/plan-phrases';
import { outsideFences, splitLines } from '../../../lib/text/markdown';
import { taskHeading } from '../read/headings';

export type LintKind = 'plan' | 'task-plan' | 'spec' | 'skill' | 'playbook';

const SPEC_NAME = /(?:^|[-_. ])(?:spec|specification|design|prd|requirements|rfc)\.[a-z]+$|^(?:spec|design|prd)[-_]/i;

/** The lines outside fences, up to the first task. A full parse would double the cost of a lint. */
function skim(text: string): { prose: string[]; hasTasks: boolean } {
  const prose: string[] = [];
  for (const written of outsideFences(splitLines(text))) {
    const line = written.slice(0, 200).normalize('NFC').replaceAll('\u00a0', ' ');
    const isHeading = /^#{1,6} /.test(line) && taskHeading(line.replace(/^#+ +/, ''))?.doubtful === false;
    if (isHeading || /^(?:todos:\s*$|\s*<task type=|[-*] \[.\] \**T\d{3})/.test(line)) return { prose, hasTasks: true };
    prose.push(line);
  }
  return { prose, hasTasks: false };
}

export const isTaskList = (path: string): boolean => /(?:^|[-_.])tasks\.md$/i.test(basename(path));

/** By its name where that is decisive, then by what it holds, then by its folder. */
export function kindOf(path: string, text: string, isHostPlan: boolean): LintKind {
  const name = basename(path);
  const folder = `/${dirname(path).replaceAll('\\', '/').toLowerCase()}/`;
  if (/(?:^|[-_.])task_plan\.md$|^task-plan\.md$/i.test(name)) return 'task-plan';
  if (name.toLowerCase() === 'skill.md') return 'skill';
  const { prose, hasTasks } = skim(text);
  if (folder.endsWith('/playbooks/') && !hasTasks) return 'playbook';
  const inSpecs = /\/specs?\//.test(folder) && !/\/plans\/$/.test(folder) && !/(?:plan|tasks)\.md$/i.test(name);
  if (hasTasks) return inSpecs && SPEC_NAME.test(name) ? 'spec' : 'plan';
  if (isHostPlan || isTaskList(path)) return 'plan';
  const title = prose.find((line) => line.startsWith('# ')) ?? '';
  if (inSpecs || SPEC_NAME.test(name) || SPEC_TITLE.test(title)) return 'spec';
  const hasPhases = prose.some((line) => PHASE_LINE.test(line)) && prose.some((line) => STATUS_LINE.test(line));
  return hasPhases || /^# task plan\b/i.test(title) ? 'task-plan' : 'plan';
}
