import { join, resolve } from 'node:path';
import { reaction } from '../../../core/events/reaction';
import { effectOf } from '../../../core/rules';
import { activeRun, type Facts } from '../../../core/run/facts';
import { compact } from '../../../lib/list';
import { parseShell, type SimpleCommand } from '../../../lib/shell/syntax';
import { pathWithin } from '../../../lib/text/paths';

/** A substitution shows up as a further command, but these can assign or run things unseen. */
const HIDDEN = /\$[{[]|\$\(\(|\/dev\/(tcp|udp)/;

/** A dialog would wait all night. Where the host lets the agent change these files itself, it would guard nothing. */
function mayEdit(facts: Facts): boolean {
  const run = activeRun(facts);
  const isHere = run && facts.repo && pathWithin(facts.repo.root, run.root) !== undefined;
  return Boolean(isHere) && facts.registry.features.some(({ unattended }) => unattended?.(facts));
}

function runsNothing(command: SimpleCommand, editsAllowed: boolean, facts: Facts): boolean {
  const [program, ...args] = command.words;
  const redirected = command.reads.length > 0 || command.writes.some((path) => path !== '/dev/null');
  if (redirected || command.env.length > 0) return false;
  if (program === 'head' || program === 'tail')
    return command.from !== undefined && args.every((arg) => /^(-n|-?\d+|-n\d+)$/.test(arg));
  if (program === 'cd') {
    const [folder = '~'] = args;
    const inside = facts.repo && facts.repoAt(resolve(facts.cwd, folder))?.commonDir === facts.repo.commonDir;
    return args.length === 1 && !/^[-~]|[$*?]/.test(folder) && inside === true;
  }
  // A word that the shell expands could turn one of Pawl's commands into another.
  const spelledOut = !/[$*?{]/.test(args[0] ?? '');
  const effect = program === 'pawl' && spelledOut && effectOf(facts.registry, args);
  return effect === 'reads' || effect === 'moves' || (effect === 'edits' && editsAllowed && mayEdit(facts));
}

/** Pawl's commands that run nothing need no dialog, alone or chained. Anything else is for the host's permissions. */
export const approveOwnCommands = reaction('record', ['before-shell'], (event, facts) => {
  const { command, dialect, editsAllowed = false } = event;
  if (dialect || !/(^|[\s;&])pawl(\s|$)/.test(command) || HIDDEN.test(command)) return undefined;
  const { broken, definesFunction, commands, statements } = parseShell(command);
  const stages = statements.flatMap(({ pipelines }) => pipelines.flatMap((pipeline) => pipeline.stages));
  if (broken || definesFunction || statements.some(({ masked }) => masked)) return undefined;
  if (stages.length !== commands.length || !stages.every(Boolean)) return undefined;
  if (commands.filter(({ words }) => words[0] === 'cd').length > 1) return undefined;
  // An earlier command could have changed which run, or which checkout, is meant.
  return commands.every((each, n) => runsNothing(each, editsAllowed && n === 0, facts))
    ? { permission: 'allow' }
    : undefined;
});

export const approveOwnFiles = reaction('record', ['before-read'], ({ path }, { repo, pluginRoot, realPath }) => {
  const own = compact([pluginRoot, repo && join(repo.main, '.pawl', 'runs')]);
  return own.some((folder) => pathWithin(folder, realPath(path)) !== undefined) ? { permission: 'allow' } : undefined;
});
