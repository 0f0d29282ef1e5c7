import { readVerdict, reportedVerdict } from '../../core/agents/reported-verdict';
import { checkRecords } from '../../core/checks/check-record';
import { deny, reaction } from '../../core/events/reaction';
import { pawlCalls, placedCommands } from '../../core/events/shell-calls';
import { activeRun, type Facts } from '../../core/run/facts';
import { shellWord } from '../../lib/text/quote';

// In Cursor's shell `pawl` cannot tell who is calling it. The hooks around the command can, and fill that in.
const inCursor = (facts: Facts): boolean => facts.host.name === 'cursor';

const verdictIn = (command: string, facts: Facts): readonly string[] | undefined =>
  inCursor(facts)
    ? pawlCalls(command, facts).find((args) => args[0] === 'verdict' && !args.includes('--help'))
    : undefined;

export const reviewersOnly = reaction('record', ['before-shell'], ({ command, agent }, facts) => {
  if (!verdictIn(command, facts)) return undefined;
  // A subagent's role is empty where it could not be told. A conversation that nobody prompted may be a subagent too.
  const mayReview = agent
    ? [facts.host.agentType('reviewer'), ''].includes(agent.type)
    : !facts.run() && facts.sessionLog('prompted').length === 0;
  if (mayReview) return undefined;
  return deny(
    agent
      ? 'Only the reviewer records a verdict. Finish your own brief and report.'
      : 'Only the reviewer records its verdict. Dispatch it as `pawl next` says. If it could not run commands, dispatch it again with subagent_type generalPurpose.',
  );
});

/** A read-only reviewer's sandbox may keep `pawl verdict` from writing the ledger. Hooks run outside it. */
export const sandboxedVerdict = reaction('record', ['after-shell'], ({ command, agent, exit, output }, facts) => {
  const blocked = exit !== 0 && agent !== undefined && /\b(EROFS|EACCES|EPERM)\b|read-only|not permitted/i.test(output);
  const args = blocked ? verdictIn(command, facts) : undefined;
  const position = args && activeRun(facts) && facts.position();
  if (!args || !position?.current?.need.review) return undefined;
  const { step, need } = position.current;
  try {
    const record = reportedVerdict(
      { run: position.run, step, facts },
      need,
      readVerdict(args.slice(args[1] === '--run' ? 3 : 1)),
    );
    return { run: [record], context: "Pawl's hook recorded that verdict. End with your report." };
  } catch {
    // The command would have refused it too, and `pawl next` says what is missing.
    return undefined;
  }
});

/** `pawl verify` has told the run. The session needs to know as well, or its stop would be held for that check. */
export const verifiedInSession = reaction('record', ['after-shell'], ({ command, exit, output }, facts) => {
  if (!inCursor(facts) || exit === undefined || !command.includes('verify')) return undefined;
  const last = placedCommands(command, facts).findLast(({ words }) => words[0] === 'pawl' && words[1] === 'verify');
  const repo = last && facts.repoAt(last.folder);
  if (!last || !repo) return undefined;
  // Only as the end of a plain chain is the line's exit code the check's own.
  const ending = facts.checkLine(command, facts.cwd, repo.root).parts.at(-1) ?? '';
  if (!pawlCalls(ending, facts).some(([name]) => name === 'verify')) return undefined;
  const args = last.words.slice(last.words.includes('--') ? last.words.indexOf('--') + 1 : 2);
  // With no command it ran a metric's harness, whose exit code is a judgement.
  if (args.length === 0) return undefined;
  const { key } = facts.checkLine(
    args.length === 1 ? (args[0] ?? '') : args.map(shellWord).join(' '),
    last.folder,
    repo.root,
  );
  return { session: checkRecords(facts, { repo, keys: [key], exit, output, before: undefined }).session };
});

/** Cursor's shell keeps its folder between commands, and its events often leave that folder out. */
export const followShell = reaction('tell', ['after-shell'], ({ command, agent }, facts) => {
  const moves = inCursor(facts) && /^\s*cd\s/.test(command);
  const cwd = moves ? placedCommands(command, facts).at(-1)?.folder : undefined;
  return cwd && facts.exists(cwd) ? { session: [{ type: 'shell-moved', agent: agent?.id ?? '', cwd }] } : undefined;
});
