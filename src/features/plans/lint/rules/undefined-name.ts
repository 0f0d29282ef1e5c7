import { unique, uniqueBy } from '../../../../lib/list';
import { oneLine } from '../../../../lib/text/excerpt';
import type { Task } from '../../read/outline';
import { spansOf } from '../../read/prose';
import { isBuiltIn, isCommonMethod } from '../names/built-in';
import { nearMissFinder } from '../names/near-miss';
import { consumes, identifiers, type PlanNames, parsedFor, planNames, scanned } from '../names/plan-names';
import { codeStep, exampleTask, type Fault, PRICE_CODE, type Rule, type Subject } from '../rule';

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

const moduleName = (path: string): string => path.replace(/\.(?:[cm]?[jt]sx?|py)$/, '').replace(/^.*[./]/, '');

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
      if (name.length < 3 || defined.has(name) || isBuiltIn(name, language)) return [];
      if (broken && !isCalled && how !== 'import') return [];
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

/** Drops the names that the plan's own files hold, and then those that the repository does. */
function notInProject(names: readonly string[], { tasks, project }: Subject): string[] {
  if (names.length === 0) return [];
  const paths = unique(tasks.flatMap(({ files }) => files.map(({ path }) => path)));
  const nearby = new Set(paths.flatMap((path) => identifiers(project.read(path) ?? '')));
  const unknown = names.filter((name) => !nearby.has(name));
  const known = unknown.length > 0 ? project.knows(unknown) : undefined;
  return unknown.filter((name) => !known?.has(name));
}

function suspectsIn(subject: Subject, names: PlanNames): Suspect[] {
  const own = [...names.defined.keys(), ...names.members.keys()];
  let finder: NearTo | undefined;
  const nearTo: NearTo = (name) => {
    finder ??= nearMissFinder(own.filter((each) => names.functions.has(each) || /^[A-Z]/.test(each)));
    return finder(name);
  };
  const { tasks, project } = subject;
  const made = new Set(
    tasks.flatMap(({ files }) => files).flatMap(({ verb, path }) => (verb === 'modify' ? [] : path)),
  );
  const inView = new Set(tasks.filter(({ files }) => files.every(({ path }) => made.has(path) || project.has(path))));
  const all = [...inCode(names, nearTo), ...inInterfaces(subject, names, nearTo)];
  const suspects = all.filter(({ standsAlone, task }) => standsAlone || inView.has(task));
  return uniqueBy(suspects.toReversed(), ({ task, name }) => `${task.line} ${name}`);
}

/** Most plans have no suspect left after the scan and the search, and then no parser is loaded. */
function check(subject: Subject): Fault[] {
  const blocks = scanned(subject);
  if (blocks.length === 0) return [];
  const suspected = suspectsIn(subject, planNames(subject, blocks)).map(({ name }) => name);
  const wanting = new Set(notInProject(unique(suspected), subject));
  if (wanting.size === 0) return [];
  const names = planNames(subject, parsedFor(wanting, blocks));
  return suspectsIn(subject, names)
    .filter(({ name }) => wanting.has(name))
    .map(({ name, line, meant }) => {
      const message = `No task, import or file defines \`${oneLine(name, 80)}\`.`;
      if (!meant) return { line, message };
      const id = names.defined.get(meant) ?? names.members.get(meant);
      return { line, message: `${message} Task ${id} defines \`${meant}\`.`, fix: 'Use one name in both places.' };
    });
}

function caller(name: string): string {
  const code = `import { ${name} } from './price.js';\n\nexport const total = (texts) => texts.reduce((sum, text) => sum + ${name}(text), 0);`;
  const second = exampleTask(codeStep(code), { id: 2, title: 'Add up prices', files: '- Create: `src/total.js`' });
  return `${exampleTask(PRICE_CODE)}\n${second}`;
}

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
