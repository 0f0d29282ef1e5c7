import { mkdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Facts } from '../../../core/run/facts';
import { LANGUAGES, type Language, languageIn, WORDING } from '../../../lib/languages/planning-text';
import { compact } from '../../../lib/list';
import { UsageError } from '../../../lib/problem';
import { count, oneLine } from '../../../lib/text/excerpt';
import { didYouMean } from '../../../lib/text/nearest';
import { shellWord } from '../../../lib/text/quote';
import type { Call, Command } from '../../../system/cli/command';
import { isFile, readText } from '../../../system/files';
import { checkedId, idOf, type Layout, layoutOf, rootOf, slugOf } from '../io/layout';
import { readTaskPlan } from '../read-task-plan';
import { PLAN_FILE, PLANNING_FILES, PROGRESS_FILE, WITHOUT_GIT } from '../task-plan';
import { templates } from '../templates';

const [MIN_PHASES, MAX_PHASES] = [3, 7];

function languageNamed(language: string): Language {
  const name = language.toLowerCase().replace(/[_-].*/, '');
  const known = Object.hasOwn(LANGUAGES, name) ? LANGUAGES[name] : undefined;
  if (known) return known;
  throw new UsageError(
    `There is no template for "${oneLine(language, 40)}". Use \`--lang en\` or \`--lang ko\`, and write the plan in any language.`,
  );
}

function folderFor(title: string, date: string, { option, flag }: Call, layout: Layout): string {
  const id = option('id');
  if (id === undefined && !flag('new') && !layout.byJob) return layout.singles[0] ?? '.';
  const name = id === undefined ? `${date}-${slugOf(title)}` : checkedId(id);
  // The same title on a later day is the same job.
  const undated = (each: string): string => (id === undefined ? each.replace(/^\d{4}-\d\d-\d\d-/, '') : each);
  return layout.jobs.findLast((job) => undated(idOf(job)) === undated(name)) ?? posix.join(layout.jobsFolder, name);
}

/** Returns whether it did. `wx` makes the test and the write one act, and refuses a link too. */
function createIfAbsent(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

function createPlan(title: string, call: Call, facts: Facts): { json: object; text: string } {
  const [root, given, stated, lang] = [rootOf(facts), call.options('phase'), call.option('goal'), call.option('lang')];
  const phases = compact(given.map((phase) => oneLine(phase, 2000).replace(/^Phase \d+[:.] /i, '')));
  if (given.length > 0 && (phases.length < MIN_PHASES || phases.length > MAX_PHASES))
    throw new UsageError(
      `A plan has ${MIN_PHASES} to ${MAX_PHASES} phases, and this has ${phases.length}. Give each as \`--phase "TITLE: ITEM; ITEM"\`.`,
    );
  const date = new Date(facts.now).toISOString().slice(0, 10);
  const said = [title, stated, ...given, facts.sessionLog('prompted').at(-1)?.text].join();
  const language = lang === undefined ? languageIn(said) : languageNamed(lang);
  const folder = folderFor(title, date, call, layoutOf(facts));
  // A goal that began like a heading, a fence or a comment would swallow what follows.
  const goal = oneLine(stated?.trim() || title, 1000).replace(/^(?=#|```|~~~|<!--|[-=]+$)/, '\\');
  mkdirSync(join(root, folder), { recursive: true });
  const files = Object.entries(templates({ title, goal, phases, language, date })).map(([name, text]) => ({
    path: posix.join(folder, name),
    made: createIfAbsent(join(root, folder, name), text),
  }));
  const paths = (made: boolean): string[] => files.flatMap((file) => (file.made === made ? [file.path] : []));
  const [created, kept, plan] = [paths(true), paths(false), posix.join(folder, PLAN_FILE)];
  const start = `\`pawl start ${shellWord(plan)}\``;
  const next = kept.includes(plan)
    ? `If that plan is this job, go on with ${start}. For another job, add \`--new\` or \`--id ID\`.`
    : `${phases.length > 0 && stated ? 'Next:' : 'Fit its goal, phases and boxes to this job, then'} ${start}.`;
  const lines = [
    created.length > 0 && `Created ${created.join(', ')}.`,
    kept.length > 0 && `Kept ${kept.join(', ')}, unchanged.`,
    facts.repo ? next : WITHOUT_GIT,
  ];
  const id = folder === '.' ? null : idOf(folder);
  return { json: { plan, id, language, created, kept }, text: compact(lines).join('\n') };
}

const LOGGED_ERROR = new RegExp(`^- (?:${WORDING.en.errors}|${WORDING.ko.errors}) \\(`, 'gm');

function summaryOf(root: string, folder: string) {
  const { goal, phases } = readTaskPlan(readText(join(root, folder, PLAN_FILE)) ?? '');
  return {
    plan: posix.join(folder, PLAN_FILE),
    goal: oneLine(goal, 400),
    phases: phases.map(({ title, status }) => ({ title: oneLine(title), status })),
    errors: readText(join(root, folder, PROGRESS_FILE))?.match(LOGGED_ERROR)?.length ?? 0,
    absent: PLANNING_FILES.filter((name) => !isFile(join(root, folder, name))),
  };
}

/** The project's plans as their files have them, or the one with this id. */
function describePlans(id: string | undefined, facts: Facts): { json: object; text: string } {
  const root = rootOf(facts);
  const { jobs, singles, jobsFolder } = layoutOf(facts);
  const wanted = id === undefined ? undefined : checkedId(id);
  const folders = wanted === undefined ? [...singles, ...jobs] : jobs.filter((job) => idOf(job) === wanted);
  if (wanted !== undefined && folders.length === 0)
    throw new UsageError(
      `There is no plan ${wanted} in ${jobsFolder}.${didYouMean(wanted, jobs.map(idOf))} \`pawl plan\` lists them.`,
    );
  const plans = folders.map((folder) => summaryOf(root, folder));
  const lines = plans.map(({ plan, phases, errors, absent }) => {
    const complete = phases.filter(({ status }) => status === 'complete').length;
    const share = `${complete} of ${count(phases.length, 'phase')} marked complete (${Math.round((100 * complete) / phases.length)}%)`;
    const parts = [
      phases.length > 0 ? share : 'no phases',
      errors > 0 && `${count(errors, 'error')} logged`,
      ...absent.map((name) => `no ${name}`),
    ];
    return `${oneLine(plan, 200)}: ${parts.filter(Boolean).join(', ')}`;
  });
  const text = lines.join('\n') || 'There are no planning files here. `pawl plan "TITLE"` creates them.';
  return { json: { plans }, text };
}

export const plan: Command = {
  name: 'plan',
  effect: 'moves',
  usage: '[TITLE]',
  summary: 'Create task_plan.md, findings.md and progress.md, overwriting nothing. With no title, list the plans here.',
  options: {
    'goal TEXT': 'The goal, in one sentence. By default the title.',
    'phase TEXT': 'A phase and its boxes, as "TITLE: ITEM; ITEM". Give it 3 to 7 times.',
    'lang CODE': 'en or ko. By default the language of the title.',
    'id ID': 'Use the folder .planning/ID, for one of several jobs. With no title, show that plan.',
    new: 'The same, with an id made of the date and the title.',
  },
  run(call) {
    const title = call.args.join(' ').trim();
    if (title) return createPlan(oneLine(title, 200), call, call.workspace.facts());
    if (call.args.length > 0 || ['goal', 'phase', 'lang', 'new'].some(call.flag))
      throw new UsageError('A new plan needs a title: `pawl plan "TITLE"`.');
    return describePlans(call.option('id'), call.workspace.facts());
  },
};
