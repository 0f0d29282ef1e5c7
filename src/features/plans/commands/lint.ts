import { fstatSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isError, UsageError } from '../../../lib/problem';
import { didYouMean } from '../../../lib/text/nearest';
import { pathWithin } from '../../../lib/text/paths';
import type { Command } from '../../../system/cli/command';
import { isFile, MAX_DOCUMENT_BYTES, readText } from '../../../system/files';
import { realPath } from '../../../system/git/repo';
import { readStdin } from '../../../system/stdio';
import { isHostPlan } from '../io/lint';
import type { LintKind } from '../lint/kind';
import { annotation, findingLines, summary } from '../lint/output';
import { inlineAdvice, previewLines, previewOf } from '../work';

const KINDS: readonly LintKind[] = ['plan', 'task-plan', 'spec', 'skill', 'playbook'];
/** What a folder of plans holds beside them. */
const COMPANIONS = /^(readme|index|changelog|findings|progress)\.md$/i;

function markdownUnder(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  if (entries.some(({ name }) => name === 'SKILL.md')) return [join(folder, 'SKILL.md')];
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.git|node_modules)$/.test(entry.name) ? [] : markdownUnder(path);
    return /\.(md|markdown)$/i.test(entry.name) && !COMPANIONS.test(entry.name) && isFile(path) ? [path] : [];
  });
}

function expand(given: string, cwd: string): string[] {
  const path = resolve(cwd, given);
  if (given === '-' || isFile(path)) return [given];
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`There is no file ${given}. Check the path, then \`pawl lint\` again.`);
  const files = markdownUnder(path).map((file) => join(given, relative(path, file)));
  if (files.length === 0) throw new UsageError(`${given} holds no Markdown files. Name a plan: \`pawl lint FILE\`.`);
  return files;
}

export const lint: Command = {
  name: 'lint',
  effect: 'reads',
  usage: 'FILE|FOLDER|-…',
  summary: 'Check plans, specs, task plans, skills and playbooks. `-` reads standard input.',
  options: { 'kind KIND': `${KINDS.join(', ')}. By default, told from the path and the content.` },
  run({ args, option, flag, runtime, workspace }) {
    const facts = workspace.facts();
    const wanted = option('kind');
    const kind = KINDS.find((each) => each === wanted?.toLowerCase());
    if (wanted !== undefined && !kind)
      throw new UsageError(
        `There is no kind ${wanted}.${didYouMean(wanted, KINDS)} The kinds are ${KINDS.join(', ')}.`,
      );
    const input = (): string => new TextDecoder().decode(readStdin(MAX_DOCUMENT_BYTES / 2 ** 20));
    const piped = args.length === 0 && !fstatSync(0).isCharacterDevice() ? input() : '';
    if (args.length === 0 && !piped)
      throw new UsageError('Name a file or a folder: `pawl lint docs/plans`. `-` reads standard input.');
    const files = [...new Set(piped ? ['-'] : args.flatMap((given) => expand(given, facts.cwd)))].map((path) => {
      const file = realPath(resolve(facts.cwd, path));
      const text = path === '-' ? piped || input() : (readText(file) ?? '');
      // A plan's paths start from its own repository, unless an editor keeps it away from the one that it is about.
      const home = isHostPlan(file) ? facts.repo : (facts.repoAt(dirname(file)) ?? facts.repo);
      const root = home?.root ?? facts.cwd;
      const inner = pathWithin(root, file) ?? file;
      const given = { path: inner, text, root, settings: facts.settings(), withPlan: true };
      const { plan, ...report } = facts.probe.lintDocument(given, kind);
      const runs = plan && !report.findings.some(isError);
      return { ...report, path, ...(runs && { run: previewOf(plan, facts), advice: inlineAdvice(plan) }) };
    });
    const top = realPath(runtime.env.GITHUB_WORKSPACE ?? facts.repo?.root ?? facts.cwd);
    const lines = files.flatMap(({ path, findings }) =>
      runtime.env.GITHUB_ACTIONS === 'true' && !flag('json')
        ? findings.map((finding) => annotation(pathWithin(top, resolve(facts.cwd, path)) ?? path, finding))
        : findingLines(path, findings),
    );
    const [only] = files.length === 1 ? files : [];
    return {
      code: files.some(({ findings }) => findings.some(isError)) ? 1 : 0,
      json: { files },
      text: [...lines, ...previewLines(only?.run ?? []), ...(only?.advice ?? []), summary(files)].join('\n'),
      verbatim: true,
    };
  },
};
