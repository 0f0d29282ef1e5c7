import { valuesAfter } from './options';
import type { Inner } from './wrappers';

const INTERPRETER = /^(python[\d.]*|node|bun|ruby|perl|php)$/;
const STRING = String.raw`"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'`;
const CALLS =
  'system|exec|execSync|popen|run|call|check_call|check_output|rmtree|rm_rf|rm_r|rmSync|remove_tree|(?:requests|httpx|axios)[.](?:post|put|patch|delete)';

// Strings and comments come first, so that a call that is only quoted is passed over. An unclosed one ends its line.
const TOKEN = new RegExp(
  String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${STRING}|[#"'].*|\b(${CALLS})\( ?(?:os\.path\.expanduser\()?(${STRING}|\[[^\]\n]{0,2000}\])(, ?\{[^}]{0,80}recursive)?`,
  'g',
);

/** The shell commands, deletions and requests that a one-liner spells out as literals. Anything it computes is not seen. */
export function inlineCommands(program: string, args: readonly string[], input: string | undefined): Inner[] {
  if (!INTERPRETER.test(program)) return [];
  const fromInput = args.length === 0 || args[0] === '-' ? [input ?? ''] : [];
  const code = [...valuesAfter(args, '-c -e -E -r --eval'), ...fromInput].join('\n');
  return [...code.matchAll(TOKEN)].flatMap(([, call, literal = '', recursive]): Inner[] => {
    if (!call) return [];
    const words = (literal.match(new RegExp(STRING, 'g')) ?? []).map((text) => text.slice(1, -1));
    if (call.includes('.')) return [{ words: ['curl', '-X', call.split('.')[1] ?? '', ...words] }];
    if (/^r(m|emove)/.test(call)) return [{ words: ['rm', call === 'rmSync' && !recursive ? '-f' : '-r', ...words] }];
    return [literal.startsWith('[') ? { words } : { line: words[0] }];
  });
}
