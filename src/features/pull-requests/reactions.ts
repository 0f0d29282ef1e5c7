import { type Decision, deny, reaction } from '../../core/events/reaction';
import { pawlCalls, placedCommands } from '../../core/events/shell-calls';
import { activeRun } from '../../core/run/facts';
import { hasGate } from '../../core/run/fold';

const MERGE_MUTATION = /\b(mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest)\s*\(/;
const MERGE_PATH = /\/pulls\/([^/\s]+)\/merge\b/;
const GH_OPTIONS_WITH_VALUE = new Set(['-R', '--repo', '--hostname']);

const MERGE_TOOL =
  /(^|_)((merge|accept|enqueue)_(a_)?(pull_?request|pr|merge_request|mr)|(pull_?requests?|pulls|pr)_merge|enable_\w*auto_?merge)$/i;

const refuseMerge = (number: string): Decision =>
  deny(
    `In a run, a merge needs the user's grant and a pass from someone who wrote none of it. The one way to merge is \`pawl pr merge ${number || 'NUMBER'}\`, which checks both.`,
  );

/** The pull request that a command would merge, as far as its words name one. */
function merged(words: readonly string[], line: string): string | undefined {
  // `pawl verify`, `xargs` and the like run the words that follow them.
  const start = words[0] === 'echo' || words[0] === 'printf' ? -1 : words.findIndex((word) => /^(gh|curl)$/.test(word));
  const args = start < 0 ? [] : words.slice(start + 1);
  if (args.some((arg) => /^(--help|-h|--disable-auto)$/.test(arg))) return undefined;
  const operands = args.filter((arg, n) => !arg.startsWith('-') && !GH_OPTIONS_WITH_VALUE.has(args[n - 1] ?? ''));
  const [noun, verb] = operands;
  const number = (word = ''): string => word.match(/(?:^#?|\/pull\/)(\d+)$/)?.[1] ?? '';
  if (words[start] === 'gh' && noun === 'pr')
    return verb === 'merge' ? (operands.map(number).find(Boolean) ?? '') : undefined;
  if (words[start] === 'gh' && noun !== 'api') return undefined;
  // The query may come from a variable or a here-document elsewhere in the line.
  if (operands.some((operand) => /(^|\/)graphql$/.test(operand))) return MERGE_MUTATION.test(line) ? '' : undefined;
  const path = operands.map((operand) => operand.match(MERGE_PATH)?.[1]).find(Boolean);
  return path && args.some((arg) => /^(-\w*X|--method=|--request=)?=?put$/i.test(arg)) ? number(path) : undefined;
}

/** A hook cannot ask GitHub what would be merged, so in a run every merge goes through the command that can. */
export const verifiedMerge = reaction('record', ['before-shell'], ({ command, agent }, facts) => {
  if (!/merge|enqueue|sign-off/i.test(command.replace(/["'\\]/g, '')) || !activeRun(facts)) return undefined;
  const calls = pawlCalls(command, facts);
  const actions = calls.flatMap(([name, action = '']) => (name === 'pr' ? [action] : []));
  if (agent && actions.includes('sign-off')) return deny("A sign-off is the coordinator's. Ask for it in your report.");
  if (agent?.type === facts.host.agentType('reviewer') && actions.includes('merge'))
    return deny('A verifier does not merge. End with your verdict.');
  const wrapped = calls.flatMap(([name, ...args]) => (name === 'verify' ? facts.commandsIn(args.at(-1) ?? '') : []));
  const number = [...facts.commandsIn(command), ...wrapped]
    .map(({ words }) => merged(words, command))
    .find((found) => found !== undefined);
  return number === undefined ? undefined : refuseMerge(number);
});

/** An MCP server's tool is known only by its name. */
export const noMergeByTool = reaction('record', ['before-tool'], ({ name }, facts) =>
  MERGE_TOOL.test(name.replace(/(?<=[a-z])(?=[A-Z])|\W/g, '_')) && activeRun(facts) ? refuseMerge('') : undefined,
);

/** In a run that is about pull requests, a push to the trunk is a merge by another name. */
export const noPushToTrunk = reaction('record', ['before-shell'], ({ command }, facts) => {
  const run = command.includes('push') ? activeRun(facts) : undefined;
  if (!run?.steps.some((each) => hasGate(each, 'pr'))) return undefined;
  const pushes = placedCommands(command, facts).some(({ git: [verb, ...args] = [], folder }, n, all) => {
    const repo = verb === 'push' && !args.some((arg) => /^(-n|--dry-run|--tags)$/.test(arg)) && facts.repoAt(folder);
    if (!repo || repo.commonDir !== facts.repo?.commonDir) return false;
    const switched = all.slice(0, n).some(({ git }) => git?.[0] === 'switch' || git?.[0] === 'checkout');
    const current = switched || folder.includes('$') ? '' : (facts.checkout(repo).branch ?? '');
    const refspecs = args.filter((arg) => !arg.startsWith('-')).slice(1);
    const targets = (refspecs.length > 0 ? refspecs : ['HEAD']).map((spec) =>
      spec.replace(/^(.*:|\+)?(refs\/heads\/)?/, ''),
    );
    return targets.some((target) => facts.trunks(repo).includes(target === 'HEAD' ? current : target));
  });
  return pushes
    ? deny(
        'In this run, changes reach the trunk only through `pawl pr merge`. Push a branch, or `pawl pause` to leave the run.',
      )
    : undefined;
});
