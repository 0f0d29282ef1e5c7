import type { Rule } from './rule';
import { PLAN_RULES, SPEC_RULES } from './rules';

const shown = (text: string): string => `\`\`\`\`\`markdown\n${text.trimEnd()}\n\`\`\`\`\``;

function section({ details, fix, example: { wrong, right, files = {} } }: Rule, marks: string): string[] {
  const given = Object.entries(files).flatMap(([path, text]) =>
    text ? [`The examples go with \`${path}\`:`, shown(text)] : [`In the examples, \`${path}\` exists.`],
  );
  return [details, `**Fix:** ${fix}`, ...given, `${marks} Wrong`, shown(wrong), `${marks} Right`, shown(right)];
}

const pathOf = (id: string): string => `${id.replace('/', '-')}.md`;

/** A page for each rule, and their index, by path from the top of the repository. */
export function rulePages(): Record<string, string> {
  const rules = [...new Set([...PLAN_RULES, ...SPEC_RULES])];
  const firsts = rules.filter((rule) => rules.find(({ id }) => id === rule.id) === rule);
  const page = (title: string, parts: readonly string[]): string =>
    `${['<!-- Generated from the rules by `pawl compile`. -->', `# ${title}`, ...parts].join('\n\n')}\n`;
  const pages = firsts.map((rule) => {
    const inSpec = rules.filter((other) => other.id === rule.id && other !== rule);
    const parts = [
      rule.summary,
      ...section(rule, '##'),
      ...inSpec.flatMap((other) => ['## In a spec', ...section(other, '###')]),
    ];
    return [`docs/rules/${pathOf(rule.id)}`, page(rule.id, parts)];
  });
  const index = [
    '| Rule | Finds |',
    '|---|---|',
    ...firsts.map(({ id, summary }) => `| [${id}](${pathOf(id)}) | ${summary} |`),
  ];
  return { 'docs/rules/README.md': page('Lint rules', [index.join('\n')]), ...Object.fromEntries(pages) };
}
