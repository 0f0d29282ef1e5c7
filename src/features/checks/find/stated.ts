import { readMarkdown } from '../../../lib/text/markdown';
import { readYamlValue } from '../../../lib/text/yaml';
import { readCommand, type Stated } from './commands';
import { type Folder, fieldsOf, remembered } from './folder';

const INSTRUCTIONS = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'];
const MAY_NAME_A_CHECK = /test|spec|lint|check|verify|tox|mypy|tsc|clippy|vet|rake|jest|mocha/i;
const MOST_CHARS = 200_000;
/** A wrong match here only passes a command over, and the manifest's is used. */
const WARNS_BEFORE =
  /\b(not|never|avoid|instead of|rather than)\b(?! (forget|skip|commit|finish|push))(?!.*\bwithout\b)|n['’]t (use|run)\b/i;
const WARNS_AFTER =
  /^[\s#:(—-]*(is|are|only|just|does|will|runs|builds)?\b.{0,30}\b(demo|deprecated|broken|not|only|watch)\b/i;
const CLAUSE_END = /[.;,!](?:\s|$)|`/;

/** The commands in the code spans and fences of a folder's instructions, but for those that it warns against. */
export const inInstructions = remembered((folder: Folder): Stated[] =>
  INSTRUCTIONS.flatMap((file) => {
    const text = folder.text(file).slice(0, MOST_CHARS);
    if (!text.includes('`') || !MAY_NAME_A_CHECK.test(text)) return [];
    const { lines, inFence } = readMarkdown(text);
    let here = folder;
    return lines.flatMap((line, at) => {
      const moved = inFence(at + 1) && /^\s*(?:\$ )?cd ([\w./-]+)\s*$/.exec(line)?.[1];
      if (moved) here = here.at(moved).names().length > 0 ? here.at(moved) : here;
      else if (!inFence(at + 1)) here = folder;
      if (line.length > 2000 || !MAY_NAME_A_CHECK.test(line)) return [];
      const read = (code: string): Stated[] => readCommand(code, here, folder.path(file));
      if (inFence(at + 1)) return WARNS_AFTER.test(/\s#.*/.exec(line)?.[0] ?? '') ? [] : read(line);
      return [...line.matchAll(/`([^`]+)`/g)].flatMap(({ 0: span, 1: code = '', index }) => {
        const before = line.slice(0, index).split(CLAUSE_END).at(-1) ?? '';
        const after = line.slice(index + span.length).split(CLAUSE_END);
        const warned = WARNS_BEFORE.test(before) || WARNS_AFTER.test(after[0]?.replace(/\bnot\s*$/, '') ?? '');
        return warned ? [] : read(code);
      });
    });
  }),
);

function inScript(script: string, start: Folder, file: string): Stated[] {
  let here = start;
  const lines = script.replaceAll('\\\n', ' ').split('\n');
  return lines.flatMap((line) => {
    here = here.at(/^\s*cd (\S+)\s*$/.exec(line)?.[1] ?? '.');
    return readCommand(line, here, file);
  });
}

/** The commands that GitHub's workflows or GitLab's pipeline run. */
export const inCi = remembered((root: Folder): Stated[] => {
  const workflows = root
    .at('.github/workflows')
    .names()
    .filter((name) => /\.ya?ml$/.test(name) && !/release|publish|deploy|docs/.test(name));
  return [...workflows.slice(0, 20).map((name) => `.github/workflows/${name}`), '.gitlab-ci.yml'].flatMap((file) => {
    const text = root.text(file);
    if (text.length > MOST_CHARS || !/(run|script):/.test(text) || !MAY_NAME_A_CHECK.test(text)) return [];
    const pipeline = fieldsOf(readYamlValue(text));
    const jobs = Object.values(fieldsOf(pipeline.jobs ?? pipeline)).map(fieldsOf);
    return jobs.flatMap((job) => {
      const defaults = [job, pipeline].map((each) => fieldsOf(fieldsOf(each.defaults).run));
      const steps = [job.steps ?? { run: job.script }].flat().map(fieldsOf);
      return steps.flatMap((step) => {
        const dir = [step, ...defaults].map((each) => each['working-directory']).find(Boolean) ?? '.';
        return inScript([step.run ?? []].flat().join('\n'), root.at(String(dir)), file);
      });
    });
  });
});
