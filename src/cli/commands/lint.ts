import { resolve } from 'node:path';
import type { LintKind } from '../../lint/lint';
import { UsageError } from '../../problem/errors';
import { findingLine, isError } from '../../problem/finding';
import { readText } from '../../text/files';
import type { Command } from '../command';

const KINDS: readonly LintKind[] = ['plan', 'task-plan', 'spec', 'skill', 'playbook'];

export const lint: Command = {
  name: 'lint',
  usage: 'FILE…',
  summary: 'Check plans, specs, task plans, skills and playbooks.',
  options: { 'kind KIND': KINDS.join(', ') },
  run({ args, option, workspace }) {
    const facts = workspace.facts();
    const kind = KINDS.find((each) => each === option('kind'));
    const files = args.map((path) => {
      const text = readText(resolve(facts.cwd, path));
      if (text === undefined)
        throw new UsageError(`There is no file ${path}. Check the path, then \`pawl lint\` again.`);
      return facts
        .documents()
        .lintDocument({ path, text, root: facts.repo?.root ?? facts.cwd, settings: facts.settings() }, kind);
    });
    const text = files
      .flatMap(({ path, findings }) => findings.map((finding) => findingLine(path, finding)))
      .join('\n');
    return {
      code: files.some(({ findings }) => findings.some(isError)) ? 1 : 0,
      json: { files },
      text,
      verbatim: true,
    };
  },
};
