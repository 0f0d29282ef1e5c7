import { SPEC_WORD } from '../../../../lib/languages/plan-phrases';
import { without } from '../../../../lib/languages/words';
import { oneLine } from '../../../../lib/text/excerpt';
import { tasksNamedIn } from '../../read/context';
import { readDocument } from '../../read/document';
import { citedIn, keyOf, requirementsOf } from '../requirements';
import { exampleTask, PRICE_CODE, quote, type Rule, type Subject } from '../rule';

const MOST_SPECS = 5;

/** The specs that the header links, with the line of each link. */
function linkedSpecs({ document, tasks }: Subject): Map<string, number> {
  const links = document.lines.slice(0, (tasks[0]?.line ?? 1) - 1).flatMap((text, n) => {
    if (document.inFence(n + 1) || !text.includes('.md') || !SPEC_WORD.test(text)) return [];
    const paths = text.slice(0, 1000).match(/(?<=`)[^`]+\.md(?=`)|(?<![^\s(<["'：@])[^\s()<>[\]`"'：@]+\.md\b/g) ?? [];
    return paths.map((path) => [path.replaceAll('%20', ' '), n + 1] as const);
  });
  return new Map(links.slice(0, MOST_SPECS).reverse());
}

/** Word stems, and pairs of characters where words are not spaced. */
const termsOf = (text: string): string[] =>
  [...text.toLowerCase().matchAll(/[a-z]{3,}|(?=([\u30a1-\u9fff\uac00-\ud7a3]{2}))/g)].map(
    ([word, pair]) => pair ?? word.replace(/(?:ing|e?[sd]|e)$/, '').slice(0, 6),
  );

const task = (covers: string): string =>
  `**Spec:** docs/specs/prices.md\n\n${exampleTask(`Covers ${covers}.\n\n${PRICE_CODE}`)}`;

export const uncoveredRequirement: Rule = {
  id: 'plan/uncovered-requirement',
  summary: 'No task covers a numbered requirement of the linked spec.',
  details:
    "A warning on the line of the plan's header that links the spec. A requirement is covered when a task cites its id " +
    '(`R2`, `FR-001`, `R1–R4`, "requirement 3"), or a line outside the tasks maps it to one. Where a plan cites no id at ' +
    "all, a task that uses most of the requirement's words covers it.",
  fix: 'Add a task for it, or cite its id in the task that builds it.',
  example: {
    wrong: task('R1'),
    right: task('R1 and R2'),
    files: { 'docs/specs/prices.md': '# Prices\n\n- R1: A price is read as cents.\n- R2: Half a cent rounds up.\n' },
  },
  check(subject) {
    const { document, tasks, project } = subject;
    const specs = new Map([...linkedSpecs(subject)].map(([path, line]) => [project.read(path) ?? '', line]));
    const required = [...specs].flatMap(([text, line]) =>
      (text ? requirementsOf(readDocument(text)) : []).map((each) => ({ ...each, line })),
    );
    if (required.length === 0) return [];
    const texts = tasks.map(({ line, endLine }) => document.lines.slice(line - 1, endLine).join('\n'));
    const ids = new Set(tasks.map(({ id }) => id.toLowerCase()));
    const isMapping = (text: string): boolean =>
      tasksNamedIn(text).some((id) => ids.has(id)) || /^\|.*\| ?T?\d[\d, ]*\|/.test(text);
    const mapped = document.lines.filter((text) => !text.startsWith('#') && isMapping(text));
    const cited = new Set([...texts, ...mapped].flatMap(citedIn).flatMap((key) => [key, key.replace(/\.\d+$/, '')]));
    const byId = required.some(({ id }) => cited.has(keyOf(id)));
    const terms = byId ? [] : texts.map((text) => new Set(termsOf(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' '))));
    const isEchoed = (text: string): boolean => {
      const wanted = termsOf(without(text, 'filler').replace(/\b(?:must|shall|system|users?)\b/gi, ''));
      return terms.some((has) => wanted.filter((term) => has.has(term)).length * 2 >= wanted.length);
    };
    return required
      .filter(({ id, text }) => (byId ? !cited.has(keyOf(id)) : !isEchoed(text)))
      .map(({ id, text, line }) => ({ line, message: `No task covers requirement ${oneLine(id)}: ${quote(text)}.` }));
  },
};
