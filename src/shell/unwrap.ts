import { basename } from 'node:path';
import { parseShell, type SimpleCommand } from './syntax';

const WRAPPERS = new Set(['sudo', 'env', 'command', 'exec', 'time', 'nohup', 'npx', 'node']);
const SHELLS = new Set(['sh', 'bash', 'zsh', 'dash']);

/** Every command that a line would run, with wrappers taken off and each program reduced to its base name. */
export const commandsIn = (line: string, depth = 0): SimpleCommand[] =>
  depth > 8 ? [] : parseShell(line).commands.flatMap((command) => unwrap(command, depth));

function unwrap(command: SimpleCommand, depth: number): SimpleCommand[] {
  const [path = '', ...args] = command.words;
  const program = basename(path);
  const own = { ...command, words: [program, ...args] };
  const script = args[args.findIndex((arg) => /^-\w*c$/.test(arg)) + 1];
  if (SHELLS.has(program) && script) return [own, ...commandsIn(script, depth + 1)];
  if (program === 'eval') return commandsIn(args.join(' '), depth + 1);
  const inner = args.findIndex((arg) => !/^-|^\w+=/.test(arg));
  if (WRAPPERS.has(program) && inner >= 0) return [own, ...unwrap({ ...command, words: args.slice(inner) }, depth + 1)];
  return [own];
}
