import type { Command } from '../../system/cli/command';

export const SHARED_OPTIONS = {
  json: 'Print JSON.',
  'run ID': "Act on this run, not the session's.",
  help: 'Print this help.',
};

const table = (rows: readonly (readonly [string, string])[]): string => {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
};

export const commandHelp = ({ name, usage, summary, options }: Command): string =>
  `${`Usage: pawl ${name} ${usage}`.trim()}\n\n${summary}\n\n${table(Object.entries({ ...options, ...SHARED_OPTIONS }).map(([option, help]) => [`--${option}`, help]))}`;

export const overview = (commands: readonly Command[]): string =>
  `Usage: pawl COMMAND [--json] [--help]\n\n${table(commands.map(({ name, summary }) => [name, summary.replace(/\. .*/s, '.')]))}\n\nExit 0: fine. 1: a rule said no. 2: wrong use or a broken environment.`;
