import { delimiter, join, resolve } from 'node:path';
import type { StepContext } from '../../../core/run/gate';
import { Refusal } from '../../../lib/problem';
import { names } from '../../../lib/shell/options';
import { oneLine } from '../../../lib/text/excerpt';
import { redact } from '../../../lib/text/redact';
import { isFile } from '../../../system/files';
import type { Env } from '../../../system/plugin/folders';

const DURATION =
  /^(\p{L}+ ){0,6}((\d[\d.]*|an?|one|two|three|four|five|six|eight|ten|few) ?(h|hrs?|hours?|m|mins?|minutes?|days?)|\d\d?(:\d\d)? ?[ap]m|\d\d?:\d\d|morning|overnight|tomorrow|night)\.?$|^\d+ ?(시간|분|小时|時間)/iu;
const CLOCK = names('sleep date');
const CANNOT_FAIL = /^(true|:|echo|printf|exit|cd|pwd|)$/;
const BUILT_IN = names('cd test [ source . export set command type exit eval true false :');
const PROSE =
  /^\p{L}+( [\p{L}',]+)* (it|the|everything|is|are|until|better|faster|nicer|passes|pass|succeeds|works|green|more|sure)( [\p{L}',]+)*\.?$/iu;

const HOW =
  'Turn the order into commands that fail today and exit 0 once the goal is met, such as `--until "npm test"`.';

/** The ledger redacts secrets, and a redacted command could not be run. */
export function storable(command: string): string {
  if (redact(command) === command) return command;
  throw new Refusal('That command holds a secret, which Pawl does not store. Pass it as `$NAME` instead.');
}

function fault({ run, facts }: StepContext, command: string, env: Env): string | undefined {
  if (DURATION.test(command)) return 'is a time, not a finish condition (a time limit is `--hours`)';
  const programs = facts.commandsIn(command).map(({ words }) => words[0] ?? '');
  const working = programs.filter((name) => !BUILT_IN.has(name) && !CANNOT_FAIL.test(name));
  if (working.length > 0 && working.every((name) => CLOCK.has(name)))
    return 'waits for the clock, which is not a finish condition';
  const onlyBrackets = /^(\[\[|\(\()/.test(command);
  const masked = /(\|\||;|\n) ?(true|:|exit 0|echo\b[^;&|\n]*) ?;?$|[^&]&$/.test(command);
  if (masked || (!onlyBrackets && programs.every((name) => CANNOT_FAIL.test(name)))) return 'cannot fail';
  if (programs.join() === 'false') return 'cannot pass';
  const [first = ''] = command.split(/\s/, 1);
  const folders = [...(env.PATH ?? '').split(delimiter), join(run.root, 'node_modules', '.bin')];
  const isWord = /^[\p{L}\p{N}_-]+$/u.test(first) && first === programs[0] && !BUILT_IN.has(first);
  const missing = isWord && !folders.some((folder) => isFile(resolve(folder, first)));
  const isProse = PROSE.test(command) && command.split(' ').length > 2 && !/^(grep|rg)$/.test(first);
  return missing || isProse ? 'is not a command here' : undefined;
}

/** Refuses a finish condition that could not both pass and fail. */
export function requireCheckable(context: StepContext, command: string, env: Env): void {
  const found =
    command.length > 2000 ? 'is over 2000 characters; put it in a script' : fault(context, storable(command), env);
  if (found) throw new Refusal(`"${oneLine(command)}" ${found}. ${HOW}`);
}
