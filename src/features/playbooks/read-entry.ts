import validators from 'validators:../../core/content/front-matter@frontMatters';
import { basename, dirname } from 'node:path';
import type { ContentKind, Entry } from '../../core/content/catalog';
import type { FrontMatter } from '../../core/content/front-matter';
import type { GateRule } from '../../core/run/gate';
import type { FileFinding } from '../../lib/problem';
import { bodyText, type Markdown, readMarkdown } from '../../lib/text/markdown';
import { readYaml } from '../../lib/text/yaml';
import { type Report, readPlaybookSteps } from './playbook-steps';

const WEIGHT = /^(-?)\d{1,2} +(?=\S)/;

/** Each form that triggers once had, and what takes its place. */
const OLD_FORMS: readonly (readonly [RegExp, string])[] = [
  [/^\d{1,2} +\S/, 'leave out the weight'],
  [/^-\d{1,2} +\S/, 'for a negative weight, add `+ !WORDS` to the other triggers'],
  [/ >( |$)/, 'for `a > b` write `a + b`'],
  [/\^/, 'leave out `^`'],
  [/\w\*/, 'for `deploy*` list the words, as in `deploy|deploying`'],
  [/(?<!\w)@[a-z]/, 'for a word class such as `@fault` list your own words, as in `bug|crash`'],
  [/(?<!\w)#[a-z]| \+$/, 'leave out a sign such as `#order`, with its `+`'],
];

const replacementsFor = (trigger: string): string[] =>
  OLD_FORMS.flatMap(([form, replacement]) => (form.test(trigger) ? [replacement] : []));

/** A trigger that differs only by a weight still means what it did. Any other old one could now match too much. */
function usableTriggers(triggers: readonly string[]): string[] {
  return triggers
    .map((trigger) => (WEIGHT.exec(trigger)?.[1] === '' ? trigger.replace(WEIGHT, '') : trigger))
    .filter((trigger) => replacementsFor(trigger).length === 0);
}

export const BOOTSTRAP = 'using-pawl';

/** Budgets in bytes. The bootstrap and the descriptions that the model is shown are paid for in every session. */
const BODY_BYTES: Record<ContentKind, number> = {
  skill: 8000,
  playbook: 10_000,
  principle: 3000,
  agent: 3000,
  reference: 12_000,
};
const BOOTSTRAP_BYTES = 1300;
const DESCRIPTION_BYTES = { listed: 200, other: 400 };

const MARKER =
  /\b(TBD|TODO|FIXME|XXX)\b(?!\.\w)|\b[Ll]orem ipsum\b|\b[Ff]ill (this )?in later\b|\b[Tt]o be (decided|determined|written)\b/;

export interface ReadEntry {
  readonly entry: Entry;
  readonly markdown: Markdown;
  readonly report: Report;
}

export const isListed = ({ kind, front }: Entry): boolean =>
  kind === 'agent' || (kind === 'skill' && !front['disable-model-invocation']);

export const lineOf = ({ lines }: Markdown, key: string): number =>
  lines.findIndex((line) => line.trimStart().startsWith(`${key}:`)) + 1;

function expectedName(kind: ContentKind, path: string): string {
  if (kind === 'skill') return basename(dirname(path));
  const file = basename(path.toLowerCase()).replace(/(\.playbook)?\.md$/, '');
  return kind === 'reference' ? `${basename(dirname(path))}/${file}` : file;
}

function readFrontMatter(kind: ContentKind, { frontMatter }: Markdown, report: Report): FrontMatter {
  if (kind === 'reference') return {};
  if (frontMatter === undefined) {
    const fix = 'Begin with `---`, `name:`, `description:` and `---`.';
    report('content/front-matter', 1, 'There is no front matter.', fix);
    return {};
  }
  const { value = {}, faults } = readYaml<FrontMatter>(frontMatter, validators[kind]);
  for (const { line, message } of faults) {
    const tier = message.includes('model') && 'Give the agent a model tier: haiku, sonnet or opus.';
    report('content/front-matter', line + 1, `${message}.`, tier || 'Mend the front matter.');
  }
  const listed = (['triggers', 'aliases', 'includes'] as const).flatMap((key) => {
    const given = value.metadata?.[key];
    if (given === undefined) return [];
    if (typeof given === 'string') {
      const items = given.split(key === 'triggers' ? '\n' : /[\s,]+/).map((item) => item.trim());
      return [[key, [...(value[key] ?? []), ...items.filter(Boolean)]]];
    }
    report('content/front-matter', 2, `metadata.${key} must be a string.`, `Write \`${key}: |\`, then one a line.`);
    return [];
  });
  return { ...value, ...Object.fromEntries(listed) };
}

/** Reads one content file, adding to `faults` whatever is wrong with it alone. */
export function readEntry(
  kind: ContentKind,
  path: string,
  text: string,
  faults: FileFinding[],
  gates: readonly GateRule[],
): ReadEntry {
  const report: Report = (rule, line, message, fix, severity = 'error') =>
    faults.push({ path, rule, severity, line, endLine: line, message, fix });
  const markdown = readMarkdown(text);
  const { lines, bodyLine, inFence } = markdown;
  const front = readFrontMatter(kind, markdown, report);
  const body = bodyText(markdown);
  const expected = expectedName(kind, path);
  const name = front.name ?? expected;
  const parts = kind === 'playbook' ? readPlaybookSteps(markdown, report, gates) : { intro: '', steps: [] };
  const triggers = front.triggers && { triggers: usableTriggers(front.triggers) };
  const entry = { kind, name, path, front: { ...front, ...triggers }, body, ...parts };

  const misnamed = `The name ${name} differs from the file's, ${expected}.`;
  if (name !== expected) report('content/name', lineOf(markdown, 'name'), misnamed, 'Make them the same.');
  for (const trigger of front.triggers ?? []) {
    const replacements = replacementsFor(trigger).join('; ');
    const line = lines.findIndex((each) => each.includes(trigger)) + 1 || lineOf(markdown, 'triggers');
    const message = `The trigger "${trigger}" has an old form${usableTriggers([trigger])[0] ? '' : ', and is ignored'}.`;
    if (replacements) report('content/trigger', line, message, `To mend it, ${replacements}.`, 'warning');
  }
  const overBudget = (what: string, value: string, limit: number, line: number): void => {
    const bytes = Buffer.byteLength(value);
    if (bytes > limit)
      report('content/budget', line, `The ${what} is ${bytes} bytes, over its budget of ${limit}.`, 'Shorten it.');
  };
  overBudget('text', body, name === BOOTSTRAP ? BOOTSTRAP_BYTES : BODY_BYTES[kind], bodyLine);
  const room = DESCRIPTION_BYTES[isListed(entry) ? 'listed' : 'other'];
  overBudget('description', front.description ?? '', room, lineOf(markdown, 'description'));
  if (body === '') report('content/empty', bodyLine, 'There is no text.', 'Write it.');
  for (const { line } of markdown.fences.filter(({ closed }) => !closed))
    report('content/fence', line, 'This code block is never closed.', 'Close it.');
  lines.forEach((line, n) => {
    const marker = inFence(n + 1) ? undefined : line.replace(/`[^`]*`|"[^"]*"/g, '').match(MARKER)?.[0];
    if (marker) report('placeholder/marker', n + 1, `"${marker}" is a placeholder.`, 'Write the text.');
  });
  return { entry, markdown, report };
}
