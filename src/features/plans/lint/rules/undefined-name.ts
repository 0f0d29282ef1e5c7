import { oneLine } from '../../../../lib/text/excerpt';
import type { Task } from '../../read/outline';
import { spansOf } from '../../read/prose';
import { codeStep, exampleTask, PRICE_CODE } from '../example';
import { isBuiltIn, isCommonMethod } from '../names/built-in';
import { nearMissFinder } from '../names/near-miss';
import { consumes, identifiers, type PlanNames, parsedFor, planNames, scanned } from '../names/plan-names';
import type { Fault, Rule, Subject } from '../rule';

interface Suspect {
  readonly name: string;
  readonly line: number;
  readonly task: Task;
  /** The name that a task defines and this one nearly is. */
  readonly meant: string | undefined;
  /** It is worth reporting even where the files that the task edits cannot be read. */
  readonly standsAlone: boolean;
}

type NearTo = (name: string) => string | undefined;

const moduleName = (path: string): string =>
  path
    .replace(/\.(?:[cm]?[jt]sx?|py)$/, '')
    .split(/[./]/)
    .at(-1) ?? '';

function inCode({ parsed, defined, members, imported, mentioned, functions }: PlanNames, nearTo: NearTo): Suspect[] {
  const newModules = new Set(
    parsed.flatMap(({ snippet: { purpose, path } }) => (purpose === 'new' && path ? moduleName(path) : [])),
  );
  return parsed.flatMap(({ uses, broken, language, snippet: { purpose, block, task } }) => {
    if (purpose === 'quoted' || purpose === 'moved') return [];
    const importsAll = /import \*$/m.test(block.code);
    let [line, counted] = [block.line + 1, 0];
    return uses.flatMap(({ name, how, at, from = '' }): Suspect[] => {
      const isCalled = how === 'call' || how === 'member';
      if (
        name.length < 3 ||
        defined.has(name) ||
        isBuiltIn(name, language) ||
        (broken && !isCalled && how !== 'import')
      )
        return [];
      if (how === 'import' || how === 'member' ? members.has(name) : imported.has(name)) return [];
      if (how === 'import' && !(newModules.has(moduleName(from)) && (language === 'python' || /^[.@~#]/.test(from))))
        return [];
      if (how === 'member' && (isCommonMethod(name) || imported.has(name) || !/[a-z][A-Z_]/.test(name))) return [];
      // A plain word is near too many others for that to mean anything.
      const near = how === 'value' && /^[a-z_]+$/.test(name) && !name.includes('_') ? undefined : nearTo(name);
      const meant = near && (isCalled ? functions.has(near) : how === 'import' || defined.has(near)) ? near : undefined;
      if (!meant && (how === 'member' || mentioned.has(name) || importsAll)) return [];
      for (; counted < at; counted++) if (block.code[counted] === '\n') line++;
      const standsAlone = how === 'import' || purpose === 'new' || (isCalled && meant !== undefined);
      return [{ name, line, task, meant, standsAlone }];
    });
  });
}

/** A function that a task says it consumes, under nearly the name that another gives it. */
const inInterfaces = ({ tasks }: Subject, { defined, members, functions }: PlanNames, nearTo: NearTo): Suspect[] =>
  tasks.flatMap((task) =>
    task.passages.filter(consumes).flatMap(({ text, line }) =>
      spansOf(text).flatMap((span) => {
        const name = span.match(/^(?:\w+\.)?(\w+)(?:\(|$)/)?.[1] ?? '';
        const meant = defined.has(name) || members.has(name) || !/[a-z][A-Z_]/.test(name) ? undefined : nearTo(name);
        return meant && functions.has(meant) ? [{ name, line, task, meant, standsAlone: false }] : [];
      }),
    ),
  );

/** Drops the suspects that the plan's own files hold, and then those that the repository does. */
function notInProject(suspects: readonly Suspect[], { tasks, project }: Subject): Suspect[] {
  if (suspects.length === 0) return [];
  const paths = new Set(tasks.flatMap(({ files }) => files.map(({ path }) => path)));
  const nearby = new Set([...paths].flatMap((path) => identifiers(project.read(path) ?? '')));
  const unknown = suspects.filter(({ name }) => !nearby.has(name));
  const known = unknown.length > 0 ? project.knows([...new Set(unknown.map(({ name }) => name))]) : undefined;
  return unknown.filter(({ name }) => !known?.has(name));
}

function suspectsIn(subject: Subject, names: PlanNames): Suspect[] {
  let finder: NearTo | undefined;
  const nearTo: NearTo = (name) => {
    finder ??= nearMissFinder(
      [...names.defined.keys(), ...names.members.keys()].filter(
        (each) => names.functions.has(each) || /^[A-Z]/.test(each),
      ),
    );
    return finder(name);
  };
  const { tasks, project } = subject;
  const made = new Set(
    tasks.flatMap(({ files }) => files.flatMap(({ verb, path }) => (verb === 'modify' ? [] : path))),
  );
  const inView = new Set(tasks.filter(({ files }) => files.every(({ path }) => made.has(path) || project.has(path))));
  const suspects = [...inCode(names, nearTo), ...inInterfaces(subject, names, nearTo)].filter(
    ({ standsAlone, task }) => standsAlone || inView.has(task),
  );
  return [...new Map(suspects.toReversed().map((each) => [`${each.task.line} ${each.name}`, each])).values()];
}

/** Most plans have no suspect left after the scan and the search, and then no parser is loaded. */
function check(subject: Subject): Fault[] {
  const blocks = scanned(subject);
  if (blocks.length === 0) return [];
  const wanting = new Set(
    notInProject(suspectsIn(subject, planNames(subject, blocks)), subject).map(({ name }) => name),
  );
  if (wanting.size === 0) return [];
  const names = planNames(subject, parsedFor(wanting, blocks));
  return suspectsIn(subject, names)
    .filter(({ name }) => wanting.has(name))
    .map(({ name, line, meant }) => {
      const message = `No task, import or file defines \`${oneLine(name, 80)}\`.`;
      if (!meant) return { line, certain: false, message };
      const id = names.defined.get(meant) ?? names.members.get(meant);
      return {
        line,
        certain: false,
        message: `${message} Task ${id} defines \`${meant}\`.`,
        fix: 'Use one name in both places.',
      };
    });
}

const caller = (name: string): string =>
  `${exampleTask(PRICE_CODE)}\n${exampleTask(
    codeStep(
      `import { ${name} } from './price.js';\n\nexport const total = (texts) => texts.reduce((sum, text) => sum + ${name}(text), 0);`,
    ),
    { id: 2, title: 'Add up prices', files: '- Create: `src/total.js`' },
  )}`;

export const undefinedName: Rule = {
  id: 'placeholder/undefined-name',
  summary: 'Code uses a name that no task, import, file or language defines.',
  details:
    'A warning, which names the near miss where a task defines one. JavaScript, TypeScript and Python are parsed; other ' +
    'languages are not checked. A name counts as defined if any source file of the repository holds it. A method is ' +
    'reported only as a near miss, and an edit to a file that is not there only for a call that is one.',
  fix: 'Define or import it, or use the name that exists.',
  example: { wrong: caller('parsePrices'), right: caller('parsePrice') },
  check,
};
