import { unique } from '../../lib/list';
import { beforeDashes, names, readArguments, valuesAfter } from '../../lib/shell/options';
import { type PlacedCommand, place } from '../../lib/shell/placed';
import type { SimpleCommand } from '../../lib/shell/syntax';
import { readLine, wrappedLine } from '../../lib/shell/unwrap';
import { digest } from '../../lib/text/digest';
import { oneLine } from '../../lib/text/excerpt';
import { type Call, type Disk, type Finding, findingsBy, type Rule, readingsOf } from './call';
import { byName, packageScript } from './families/by-name';
import { cloudRules, publishing } from './families/cloud';
import { databaseRules } from './families/databases';
import { fileRules } from './families/files';
import { gitRules } from './families/git';
import { networkRules } from './families/messages';
import { noteCopies, noteLine, noteNewFolders } from './harmless-writes';
import type { Risk } from './risk';

const rules = (): Rule[] => [...cloudRules, ...databaseRules, ...fileRules, ...gitRules, ...networkRules, publishing];

const DANGEROUS_WORD =
  /\b(rm|remove-item|rimraf|shred|mkfs|dd|drop\w*|truncate|delete|destroy|terminate|purge|prune|flush(all|db)|deploy|publish|sendmail|uninstall)\b|--(force|hard|no-verify|mirror)\b|\bgit (clean|restore|checkout (--|\.)|push[^\n]{0,80} (-f|\+))/i;
const HELP_OR_DRY_RUN = /^--?(help|dry-?run(=(?!false|none|0).*)?|what-?if|noop|pretend|simulate)$/i;

/** It only prints help, or what it would do. A message such as `-m --help` is taken for that too, so git is read apart. */
function isHelpOrDryRun({ program, args, git }: Call): boolean {
  const own = program === 'rm' || git ? beforeDashes(args) : args;
  return (
    own.some((word, at) => HELP_OR_DRY_RUN.test(word) && !/^(-\w*m|--message|--body)$/.test(own[at - 1] ?? '')) ||
    (own.at(-1) === '-h' && program !== 'shutdown') ||
    (own.length === 1 && /^(--version|-V)$/.test(own[0] ?? '')) ||
    (own[0] === 'help' && program !== 'rm') ||
    (program === 'aws' && own.at(-1) === 'help')
  );
}

/** Most lines only look around, and are spared loading the rules. */
const LOOKERS = names('ls cat head tail wc grep rg tree stat pwd cd echo');
const onlyLooks = ({ words: [program = ''], writes }: SimpleCommand): boolean =>
  LOOKERS.has(program) && writes.length === 0;

function callOf(command: PlacedCommand, disk: Disk): Call {
  const [program = '', ...args] = command.words;
  return { ...command, program, args, readings: readingsOf(args), disk };
}

function findingsOf(call: Call): readonly Finding[] {
  if (isHelpOrDryRun(call)) return [];
  const found = findingsBy(rules(), call);
  if (found.length > 0) return found;
  // `yarn prisma …` runs an installed tool, and `$GIT push -f` most likely git.
  const words = call.program.startsWith('$') ? ['git', ...call.args] : packageScript(call);
  const [inner] = words.length > 0 ? place([{ ...call, words }], call.folder) : [];
  const within = inner ? findingsBy(rules(), callOf(inner, call.disk)) : [];
  return within.length > 0 ? within : byName(call);
}

const ENVIRONMENT_OPTIONS =
  '--env --environment --stage --stack --context --kube-context --namespace --app --project --profile';
const ENVIRONMENT = /^(prod|production|live|staging|stage|preview|dev|development|qa|uat|sandbox)$/;

/** Where a deployment goes, as far as the command says. A permission has to name every one. */
function environmentsOf({ args, env, program }: Call): string[] {
  const short = /^(kubectl|oc|helm)$/.test(program) ? ' -n' : /^(fly|flyctl|heroku)$/.test(program) ? ' -a' : '';
  const valued = valuesAfter(args, ENVIRONMENT_OPTIONS + short);
  const others = [program, ...args, ...env].filter((word) => !valued.includes(word) && !/^--stage\b/.test(word));
  const spelled = others.flatMap((word) => word.split(/[^\w]|_/)).filter((part) => ENVIRONMENT.test(part));
  return unique([...valued, ...spelled]);
}

/** Text that had to be cut or redacted gets a digest, so that a permission for it fits no other. */
function label(text: string): string {
  const shown = oneLine(text, 160);
  return shown === text ? text : `${shown} #${digest(text).slice(0, 6)}`;
}

function risksOf(call: Call): Risk[] {
  const findings = findingsOf(call);
  if (findings.length === 0) return [];
  const text = call.words.join(' ').trim();
  const [whole, command] = [label(text), oneLine(text, 100).replaceAll('`', "'")];
  return findings.flatMap(({ action, does, target, aliases = [] }) => {
    const named = target ? [target] : action === 'deploy' ? environmentsOf(call) : [];
    const risk = { action, command, does: oneLine(does, 200), aliases: [...aliases, whole] };
    return (named.length > 0 ? named.map(label) : [whole]).map((each) => ({ ...risk, target: each }));
  });
}

/** Looked for among the words of a program that the guard does not know. */
const RISKY =
  names(`git gh glab rm rimraf shred dd find rsync sudo sh bash zsh pwsh ssh npm npx pnpm yarn cargo twine docker
  kubectl helm terraform tofu terragrunt pulumi cdk aws gcloud gsutil az fly flyctl heroku vercel netlify wrangler firebase
  psql mysql sqlite3 mongosh redis-cli dropdb prisma rails rake curl cp mv pawl`);
const MAX_DEPTH = 3;

/** What `pawl check` would run in a folder, given the checks' names. */
export type CheckCommands = (args: readonly string[], folder: string) => readonly { command: string; dir: string }[];

/** What a shell line would do that cannot be undone. Nothing in the line is run. */
export function judge(line: string, cwd: string, disk: Disk, checks: CheckCommands = () => [], depth = 0): Risk[] {
  const { commands, unread } = readLine(line);
  if (unread.length === 0 && commands.every(onlyLooks)) return [];
  noteLine([line, ...commands.map(({ words }) => words.join(' '))].join('\n'), cwd, disk);
  const hidden = (call: Call): Risk[] => {
    if (depth >= MAX_DEPTH || call.remote || isHelpOrDryRun(call)) return [];
    const { has, operands } = readArguments(call.args, '--run --done');
    const [verb, ...rest] = operands;
    const runsChecks = call.program === 'pawl' && verb === 'check' && !has('--list');
    const wrapped = wrappedLine(call.words, RISKY);
    const inner = runsChecks ? checks(rest, call.folder) : wrapped ? [{ command: wrapped, dir: call.folder }] : [];
    return inner.flatMap(({ command, dir }) => judge(command, dir, disk, checks, depth + 1));
  };
  const risks = place(commands, cwd, disk.locate).flatMap((command) => {
    const call = callOf(command, disk);
    noteNewFolders(call);
    const own = risksOf(call);
    noteCopies(call);
    return own.length > 0 ? own : hidden(call);
  });
  const word = risks.length > 0 || unread.length === 0 ? undefined : DANGEROUS_WORD.exec(unread.join('\n'))?.[0];
  if (!word) return risks;
  const does = `cannot be read as a shell command, and holds "${oneLine(word)}"`;
  return [{ action: 'run', target: label(line), aliases: [], does, command: oneLine(line, 100) }];
}
