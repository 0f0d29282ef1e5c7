import { join, sep } from 'node:path';
import { shellWord } from '../../lib/text/quote';
import { pluginRoot } from '../../system/plugin/folders';
import { outsideData } from '../shared/terminal-host';

const SCRIPT = join(pluginRoot, 'bin', 'pawl').replaceAll(sep, '/');

/** Cursor does not put a plugin's `bin/` on the PATH. */
export const LAUNCHER = `node ${shellWord(SCRIPT)}`;

const SPELLINGS = [shellWord(SCRIPT), ...(/["$`\\!]/.test(SCRIPT) ? [] : [`"${SCRIPT}"`])].flatMap((script) => [
  `node ${script} `,
  `${script} `,
]);

/** A line that begins with this very copy of Pawl, spelled as the core knows it. */
export function withPlainPawl(command: string): string {
  const spelling = SPELLINGS.find((each) => command.startsWith(each));
  return spelling ? `pawl ${command.slice(spelling.length)}` : command;
}

/** Cursor's skills, commands and agents have no plugin prefix, and two of its tools have other names. */
export const withCursorNames = (text: string): string =>
  text
    .replace(/(?<=^|[\s`"(])(\/?)pawl:(?=[a-z])/g, '$1')
    .replace(/\bAgent(?= tool\b)/g, 'Task')
    .replace(/\bAskUserQuestion\b/g, 'AskQuestion');

/** `pawl` where a command begins: in a code span, or in a command that is the whole text. */
const COMMAND =
  /(`(?:cd [^`\n]{1,999} && )?)pawl(?= [a-z])|^((?:cd [^`\n]{1,999} && )?)pawl(?= verify -| check | [a-z]+$)/;

/** The path is spelled out once in a message, at its first command. */
export function localise(text: string): string {
  let spelled = text.includes(LAUNCHER);
  return outsideData(text, (part) => {
    const named = withCursorNames(part);
    if (spelled) return named;
    spelled = COMMAND.test(named);
    return named.replace(COMMAND, (_, span?: string, line?: string) => `${span ?? line}${LAUNCHER}`);
  });
}

/** Only `user_message` was seen to reach the model, although the docs name `agent_message`. So both hold it all. */
export const permission = (value: string, reason?: string): object => ({
  permission: value,
  ...(reason && { user_message: reason, agent_message: reason }),
});
