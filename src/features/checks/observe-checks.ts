import { checkRecords, markOf } from '../../core/checks/check-record';
import { isCheckKey, isNamedCheck } from '../../core/checks/required';
import { projectTest } from '../../core/checks/test-command';
import { type Decision, ifNew, reaction } from '../../core/events/reaction';
import { placedCommands } from '../../core/events/shell-calls';
import { activeRun, type Facts } from '../../core/run/facts';
import { fingerprint } from '../../lib/text/digest';
import { oneLine } from '../../lib/text/excerpt';

/** After these the code is as the check saw it. */
const KEEPS_CODE = /^(cd .* && )?(git (add|commit|status|log|diff)|echo|pawl (next|status))\b[^>]*$/;
const SETS_UP = /^(cd .* && )?(source|\.|export) /;

/** The checks in a shell line whose result its exit code shows. */
function checksIn(line: string, cwd: string, facts: Facts) {
  const folder = placedCommands(line, { ...facts, cwd }).at(-1)?.folder ?? cwd;
  const repo = facts.repoAt(folder);
  if (!repo || repo.commonDir !== facts.repo?.commonDir) return undefined;
  const run = activeRun(facts);
  const projectKey = (run ? run.start.test : projectTest(facts, repo.root))?.check.key;
  const isCheck = (key: string): boolean => isCheckKey(key, run, projectKey);
  const { plain, parts, preceded } = facts.checkLine(line, cwd, repo.root);
  const key = parts.join(' && ');
  const lastChange = parts.findLastIndex((part) => !isCheck(part) && !KEEPS_CODE.test(part));
  const checks = parts.slice(lastChange + 1).filter(isCheck);
  const named = isNamedCheck(key, run, projectKey);
  if (!plain || (!named && checks.length === 0)) return undefined;
  const others = named ? [] : parts.filter((part) => !isCheck(part) && !SETS_UP.test(part));
  return {
    repo,
    passed: named ? [key, ...checks] : [...checks, checks.join(' && ')],
    // When a chain fails, its exit code does not say which command did.
    failed: named ? [key] : others.length === 0 && checks.length === 1 ? checks : [],
    /** A commit hook may rewrite files after the check, which only a look at the code before it would show. */
    thenCommits: parts.slice(parts.findLastIndex(isCheck) + 1).some((part) => part.includes('git commit')),
    // What a neighbouring command writes must not be taken for the check's by-products.
    alone: !preceded && (named || lastChange < 0 || others.length === 0),
  };
}

/** The same line was a check when run from another folder. That start must not be paired with this end. */
function forgetEarlierRun(command: string, facts: Facts): Decision | undefined {
  const id = fingerprint(command);
  const seen = facts.sessionLog('check-began').some((entry) => entry.command === id);
  return seen ? { session: [{ type: 'check-began', command: id, cwd: facts.cwd }] } : undefined;
}

export const beforeCheck = reaction('record', ['before-shell'], ({ command }, facts) => {
  const found = facts.repo && checksIn(command, facts.cwd, facts);
  if (found?.alone) facts.fixMoment(found.repo);
  return undefined;
});

/** The files are read while the check is already running. */
export const checkBegan = reaction('later', ['before-shell'], ({ command }, facts) => {
  const found = facts.repo && checksIn(command, facts.cwd, facts);
  if (!found) return forgetEarlierRun(command, facts);
  const before = found.alone ? { before: markOf(facts.snapshot(found.repo)) } : {};
  return { session: [{ type: 'check-began', command: fingerprint(command), cwd: facts.cwd, ...before }] };
});

export const afterCheck = reaction('record', ['after-shell'], ({ command, exit, output }, facts) => {
  if (!facts.repo || exit === undefined) return undefined;
  // By now the host's `cwd` has followed any `cd` in the line.
  const id = fingerprint(command);
  const began = facts.sessionLog('check-began').findLast((entry) => entry.command === id);
  const found = checksIn(command, began?.cwd ?? facts.cwd, facts);
  const fromRoot = exit !== 0 && found?.alone && (began?.cwd ?? facts.cwd) === found.repo.root;
  const keys = exit === 0 ? found?.passed : found?.failed;
  return found && keys?.length && (began?.before || !found.thenCommits)
    ? checkRecords(facts, {
        repo: found.repo,
        keys,
        typed: fromRoot ? command.trim() : undefined,
        exit,
        output,
        before: began?.before,
      })
    : undefined;
});

/** Said when it happens, since a red cannot be seen again once the code is written. */
export const maskedCheck = reaction('tell', ['after-shell'], ({ command, agent }, facts) => {
  const run = command.includes('|') && agent?.type !== facts.host.agentType('reviewer') ? activeRun(facts) : undefined;
  const bare = run && facts.withoutPager(command.replace(/\s*\|\| (true|echo .*)$|\| (grep|tee|cat)\b[^|]*$/, ''));
  if (!run || !bare || bare === command.trim() || !checksIn(bare, facts.cwd, facts)) return undefined;
  const told = ifNew(facts, `masked ${agent?.id ?? ''}`, `${run.id} ${run.closed.size}`);
  return (
    told && {
      session: [told],
      context: `Pawl did not record that check, because its exit code was hidden. Run \`${oneLine(bare, 300)}\` as it is.`,
    }
  );
});
