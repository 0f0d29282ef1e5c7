import { CONFIRMS, ONLY } from '../../../lib/languages/plan-phrases';
import { says, whereSays, without } from '../../../lib/languages/words';
import { type Command, isCommand, unquoted } from './commands';
import { isTestPath } from './files';
import type { Task } from './outline';
import { changesTheWorld, standsAlone } from './plain-check';
import { asksForCode, showsContent } from './steps';

type Expect = 'pass' | 'nothing' | 'fail';

export interface TaskChecks {
  /** The `Run:` commands after its last code step. */
  readonly checks: readonly { readonly command: string; readonly expect: Exclude<Expect, 'fail'> }[];
  /** The commands that are to fail before the work. */
  readonly reds: readonly string[];
  /** It ends on a failing test, which a later task is to make pass. */
  readonly leavesRed: boolean;
  /** Closing commands that are not plainly checks: servers, lines with blanks to fill in, pieces of a script. */
  readonly unjudged: readonly string[];
}

/** A command that is meant as a check. It has no `expect` if it is not plainly one. */
interface Judged {
  readonly line: number;
  /** Without its set-up. */
  readonly text: string;
  readonly written: string;
  readonly expect: Expect | undefined;
}

const anyOf = (...sources: string[]): RegExp => new RegExp(sources.join('|'));

/** Changes something, and proves nothing about the task. */
const SET_UP = anyOf(
  '^git (?:-C \\S+ )?(?!status|diff|log|show|grep|ls-|check-|rev-|branch --show)',
  '^(?:npm|pnpm|yarn|bun|pip3?|python3? -m pip|uv(?: pip)?|poetry|cargo|go|gem|bundle|composer|brew|apt(?:-get)?|pod|dotnet)' +
    '(?: -\\S+(?: \\S+)?)? (?:i|ci|install|uninstall|add|remove|get|sync|lock|init|new|update|link|publish|version|restore|venv|mod)(?: |$)',
  '^(?:sudo|systemctl|(?:Remove|New|Copy|Move)-Item|mkdir|touch|cp|mv|rm|rmdir|ln|chmod|chown|tee|kill|pkill|sleep|(?:echo|printf)(?!.*\\|)|set|unset|yarn$|sed -i|gh (?:pr|issue|release|repo) (?:create|merge|edit|close|comment))(?: |$)',
  '^cat (?:>|<<)|^python3? -m venv|^(?:cargo|go) fmt(?!.*--check)|^gofmt -w|ruff format(?!.*--check)| --(?:write|fix)(?: |$)',
  '^(?:npm|pnpm|yarn|bun)(?: run)? (?:format|fmt|\\w+:fix|deploy|release)(?: |$)',
);
/** Set-up that a check after it in the same line may depend on. */
const PREPARES = /^(?:mkdir|touch|cp|rm|chmod|echo|printf|sleep|set|unset)(?: |$)/;
const SCENE = /^(?:cd|pushd|popd|export|source|\.)(?: |$)|^(?:\$env:)?\w+ ?= ?("[^"]*"|\$\([^)]*\)|\S*)$/;
/** Exits 0 whatever it shows. */
const LOOKS =
  /^(?:git (?:status|log|show|branch|rev-|ls-files(?!.*--error)|diff(?!.*--(?:check|exit-code|quiet)))|(?:cat|ls|file|head|tail|wc|tree|find|less|sed|awk|du|pwd|which|gh)(?: |$))/;
const UNJUDGED = anyOf(
  '^(?:npm|pnpm|yarn|bun)(?: (?:--filter|-F|-C|--prefix|-w) \\S+)?(?: run)? (?:\\w+[: ])?(?:dev|start|serve|watch|preview|storybook)(?::\\w+)?(?: |$)',
  ' --(?:watch|watchAll|ui|reload|headed)(?: |$)|\\btsc .*-w\\b|\\b(?:runserver|http\\.server|nodemon|uvicorn|gunicorn|cargo watch)\\b',
  '^(?:npx |uv run )?(?:vite|next dev|next start|flask run|rails s(?:erver)?|streamlit run|expo start|wrangler dev|flutter run|cargo run|make (?:dev|run|serve)|\\w+ serve)(?: -(?!- )|$| \\S+\\.py)',
  '^(?:open|xdg-open|start|code|vim?|nano|watch|ssh|curl|wget|http)(?: |$)|^tail .*-f|^docker(?:[ -]compose) (?:up|logs)|^docker run .*-it|[^&]&$',
  '^(?:node|python3?) \\S*server\\.\\w+$',
);
const BLANK = /<[a-z\u3040-\ud7a3][^<>]{0,40}>|\bpath\/to\/|\bYOUR_|(?:^| )(?:\.\.\.|…)(?: |$)|\{\{\w/i;
/** A place on the author's machine, or one that an earlier line filled. */
const AUTHORS_PATH = /(?:^|[\s='"])(?:\/(?:Users|home|Volumes|Applications|tmp|mnt\/[a-z])\/|~\/|[A-Z]:[\\/])/;
const CHECKS =
  /test|spec\b|lint|check|verify|validate|build|compile|\b(?:tsc|jest|mocha|mypy|pyright|ruff|clippy|vet|biome|tox|bats|grep|rg|diff|cmp|make|analyze)\b/i;
const SEARCH = /(?:^|&& |\| )(?:git )?(?:grep|rg) [^|&]*(?:\| (?:head|tail)[^|]*)?$/;

/** A runner's summary of success, such as `Failures: 0` or `0 failed`. */
const ZERO_FAILURES =
  /\b(?:fail(?:ures?|ed|s)?|errors?) ?[:=]? ?0\b|\b0 (?:tests? )?(?:fail(?:ures?|ed|ing)?|errors?)\b/gi;

/** The parts of a line that `&&` joins. */
function partsOf(text: string): string[] {
  const joints = [...unquoted(text).matchAll(/&&/g)].map(({ index }) => index);
  return [-2, ...joints].map((joint, n) => text.slice(joint + 2, joints[n]).trim());
}

const program = (part: string): string => part.replace(/^(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"']*) )+/, '');

function expectOf({ expected, remark }: Command, text: string): Expect | undefined {
  if (says('mayFail', expected)) return undefined;
  if (says('beforehand', expected)) return 'pass';
  const result = without(expected.replace(/^[^:：]{0,50}[:：]/, ''), 'expected')
    .replace(ZERO_FAILURES, '')
    .replace(/^[\s*]+/, '');
  if (SEARCH.test(unquoted(text))) {
    if (/ -[a-zA-Z]{0,4}c[a-zA-Z]{0,4} /.test(unquoted(text)) || ONLY.test(result)) return undefined;
    if (says('findsNothing', result)) return 'nothing';
    // Unless the plan says that a search is to hit, it is a look, and finding nothing may well be its point.
    const isQuiet = / -[a-zA-Z]{0,4}q/.test(unquoted(text));
    if (!isQuiet && !says('finds', result) && !says('passes', result)) return undefined;
  }
  const said = result.trim() ? result : CONFIRMS.test(remark) ? remark : '';
  const [fails, passes] = [whereSays('fails', said), whereSays('passes', said)];
  if (passes === Number.POSITIVE_INFINITY) return fails < (said === remark ? 200 : 60) ? 'fail' : 'pass';
  // With both words, as in "the failing test now passes", a failure must lead or be counted.
  const leads = fails < Math.min(passes, 4) && !/^\W*(?:\w+error|failing)/i.test(said);
  return leads || /\b[1-9]\d* (?:tests? )?fail(?!ing)/i.test(said) ? 'fail' : 'pass';
}

function judge(command: Command): Judged[] {
  const { line, text: written } = command;
  if (written.length > 4000) return [{ line, written, text: written, expect: undefined }];
  const chain = partsOf(written.replace(/^(cd [^;&|\n]+); /, '$1 && '));
  const parts = chain.filter((part) => PREPARES.test(part) || !SET_UP.test(program(part)));
  const acts = (part: string): boolean => !SCENE.test(part) && !SET_UP.test(program(part));
  const last = parts.findLastIndex(acts);
  const text = parts.slice(0, last + 1).join(' && ');
  const programs = parts.filter(acts).map(program);
  const meant = command.labelled || says('expected', command.expected);
  const looks = programs.every((part) => LOOKS.test(part)) && !SEARCH.test(unquoted(text));
  const serves = programs.some((part) => UNJUDGED.test(part));
  const tests = !looks && programs.some((part) => CHECKS.test(unquoted(part)));
  if (last < 0 || !(meant || serves || tests || (!looks && says('run', command.remark)))) return [];
  const unjudged =
    (!tests && !command.labelled && !(meant && programs.every(isCommand))) ||
    changesTheWorld(written) ||
    !standsAlone(text, command.labelled) ||
    looks ||
    serves ||
    BLANK.test(unquoted(text)) ||
    /["']<[\w -]{1,40}>["']/.test(text) ||
    AUTHORS_PATH.test(text) ||
    /\|\| |\| wc\b|; echo /.test(unquoted(text)) ||
    (!tests && says('byHand', `${command.remark} ${command.expected}`));
  return [{ line, written, text, expect: unjudged ? undefined : expectOf(command, text) }];
}

/** The commands after the last change. One to documents alone, or made in words, need not be followed by a check. */
function closingCommands({ steps, stated, blocks: all }: Task, commands: Judged[]): Judged[] {
  if (stated) return commands;
  const blocks = all.filter(showsContent);
  const code = blocks.findLast(({ kind }) => kind !== 'text')?.line ?? 0;
  const described = steps.findLast((step) => asksForCode(step) && !step.blocks.some(showsContent))?.line ?? 0;
  const written = blocks.findLast(({ language }) => /^m[ad]/.test(language))?.line ?? 0;
  const after = (line: number): Judged[] => commands.filter((each) => each.line >= line);
  const closing = after(Math.max(code, described, written));
  return closing.length > 0 ? closing : after(code).filter((each) => !SEARCH.test(each.written));
}

/** The line of the last step that may change the code, which is any but a commit or a bare check. */
const lastWork = ({ steps }: Task): number =>
  steps.findLast(({ isStep, opening, commands }) => isStep && opening && !says('notCoding', opening) && !commands[0])
    ?.line ?? 0;

export function checksOf(task: Task): TaskChecks {
  const all = task.commands.flatMap(judge);
  const expecting = (wanted: Expect): string[] => all.flatMap(({ text, expect }) => (expect === wanted ? text : []));
  const passing = new Set(expecting('pass'));
  const worksUntil = lastWork(task);
  const judged = new Map<string, Exclude<Expect, 'fail'> | undefined>();
  let leavesRed = false;
  for (const { line, text, expect } of closingCommands(task, all)) {
    // Only the search at the end of a chain is to find nothing.
    const [search = text, ...earlier] = expect === 'nothing' ? partsOf(text).toReversed() : [];
    if (earlier.length > 0 && !earlier.some((part) => SCENE.test(part))) {
      judged.set(earlier.toReversed().join(' && '), 'pass').set(search, 'nothing');
      continue;
    }
    // A failure is never a gate: it could only hold until the work is done.
    if (expect !== 'fail') judged.set(text, expect);
    else if (passing.has(text)) judged.set(text, 'pass');
    if (expect) leavesRed = expect === 'fail' && !passing.has(text) && line > worksUntil;
  }
  const onlyTests = task.files.every(({ verb, path }) => verb === 'test' || verb === 'read' || isTestPath(path));
  return {
    leavesRed: leavesRed && (onlyTests || judged.size === 0),
    checks: [...judged].flatMap(([command, expect]) => (expect ? [{ command, expect }] : [])),
    reds: expecting('fail').filter((text) => !judged.has(text)),
    unjudged: [...judged].flatMap(([command, expect]) => (expect ? [] : [command])),
  };
}

/** Whether the task names any command that could show it works. */
export const namesCheck = ({ commands }: Task): boolean => commands.some((each) => judge(each).length > 0);
