import { UsageError } from '../../../lib/problem/errors';
import { count, fewOf, oneLine } from '../../../lib/text/excerpt';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { requireRepo, stepOutcome } from '../../../system/cli/run-access';
import { requireKey } from '../../../system/models/api';
import { modelSettings } from '../../../system/models/model-settings';
import { sizeText } from '../../../system/models/tokens';
import { askPanel } from '../io/ask-panel';
import { briefsFor } from '../io/briefs';
import { documentsBrief, readDocument } from '../io/documents';
import { defaultMembers, membersOf } from '../io/members';
import { type Locate, placesInChange, placesInDocuments } from '../io/places';
import { recordVerdict } from '../io/record';
import { panelResult, resultText, withheldText } from '../io/result';
import {
  agentsChange,
  type Change,
  type Due,
  dueReview,
  rangeChange,
  stepChange,
  withoutIgnored,
  withQuestion,
  workingChange,
} from '../io/subject';
import { panelReview } from '../session-record';

const EXIT = { pass: 0, fail: 1, incomplete: 2 };

interface Matter {
  readonly title: string;
  readonly cwd: string;
  /** None when there is nothing to review. */
  readonly briefs: readonly string[];
  readonly withheld: readonly string[];
  readonly untracked?: readonly string[];
  /** Files of the change that the panel is not shown. */
  readonly unshown?: readonly string[];
  readonly locate: Locate;
  readonly due?: Due | undefined;
  /** What the session records of a change's review when no run waits for it. */
  readonly seen?: ReturnType<typeof panelReview>;
}

function chosenChange({ args: [range], flag, workspace }: Call): Change {
  const repo = requireRepo(workspace);
  const facts = workspace.facts();
  if (range !== undefined) return rangeChange(repo, range, facts);
  if (flag('working')) return workingChange(repo, facts);
  if (flag('task') || dueReview(workspace)) return stepChange(workspace);
  return agentsChange(repo, facts) ?? workingChange(repo, facts);
}

function chosenMatter(call: Call, limit: number): Matter {
  const { args, flag, option, options, runtime } = call;
  if (args.length + ['task', 'working', 'file'].filter(flag).length > 1)
    throw new UsageError('Give only one of a range such as main..HEAD, --task, --working and --file.');
  const question = option('ask') ?? '';
  if (flag('file')) {
    const { cwd } = runtime;
    const documents = options('file').map((name) => readDocument(cwd, name));
    const empty = documents.find(({ text }) => text.trim() === '');
    if (empty) throw new UsageError(`${empty.name} is empty, so nothing was sent.`);
    const title = oneLine(documents.map(({ name }) => name).join(', '));
    const briefs = [documentsBrief(documents, question, limit)];
    return { title, cwd, briefs, withheld: [], locate: placesInDocuments(cwd, documents) };
  }
  const change = chosenChange(call);
  const { subject, withheld } = withoutIgnored(change.repo, withQuestion(change.subject, question));
  const facts = call.workspace.facts();
  const { texts: briefs, unshown } =
    subject.diff === '' ? { texts: [], unshown: [] } : briefsFor(subject, limit, facts);
  const seen = panelReview({ ...change, subject }, facts);
  return {
    ...change,
    cwd: change.repo.root,
    briefs,
    withheld,
    unshown: [...unshown, ...withheld],
    seen,
    locate: placesInChange(change),
  };
}

async function run(call: Call): Promise<Outcome> {
  const { flag, options, runtime, workspace } = call;
  const settings = modelSettings(workspace.facts().settings());
  const members = flag('model') ? membersOf(options('model'), workspace) : defaultMembers(settings.panel, workspace);
  if (!flag('dry-run') && members.some((member) => 'model' in member))
    requireKey(runtime.env, ", name a program in agents.reviewer, or use the host's reviewer subagents");
  const {
    title,
    cwd,
    briefs,
    withheld,
    locate,
    due,
    seen,
    untracked = [],
    unshown = [],
  } = chosenMatter(call, settings.maxRequestBytes);
  if (untracked.length > 0)
    runtime.err(
      `Untracked files are not sent: ${fewOf(untracked)}. \`git add -N FILE\` makes one part of the change.\n`,
    );
  if (briefs.length === 0) {
    const next = due
      ? '`pawl next` gives the dispatch.'
      : 'For committed work, give a range: `pawl review main..HEAD`.';
    return {
      json: { verdict: 'empty', subject: title, withheld },
      text: [`Nothing to review in ${title}: the diff is empty. ${next}`, ...withheldText(withheld)].join('\n'),
    };
  }

  const names = members.map(({ name }) => name);
  const [parts, calls] = [briefs.length, briefs.length * members.length];
  const bytes = briefs.reduce((sum, brief) => sum + Buffer.byteLength(brief), 0);
  const size = `${sizeText(bytes)}${parts > 1 ? ` in ${parts} parts, split by file,` : ''}`;
  const plan = `${count(calls, 'call')} for ${title}: ${size} to each of ${names.join(', ')}.`;
  if (flag('dry-run')) {
    const json = { subject: title, members: names, parts, calls, bytes, withheld };
    return { json, text: [plan, ...withheldText(withheld)].join('\n') };
  }
  const progress = (line: string): void => runtime.err(`${line}\n`);
  progress(plan);
  const { heard, tokens } = await askPanel({ members, briefs, settings, cwd, env: runtime.env, progress });
  const result = panelResult(heard, locate, { subject: title, parts, withheld, tokens });
  const outcome = { code: EXIT[result.verdict], verbatim: true, text: resultText(result) };
  if (!due && seen && !flag('ask') && result.verdict !== 'incomplete')
    workspace.recordInSession([{ ...seen, pass: result.verdict === 'pass' }]);
  if (!due) return { ...outcome, json: { ...result, recorded: false } };

  // The author may not steer the review that the run relies on.
  const whyNot = flag('ask')
    ? '--ask changed the brief'
    : recordVerdict(workspace, due, result, { paths: seen?.paths ?? [], unshown });
  const next = stepOutcome(workspace, { lead: whyNot ? [`Not recorded in the run: ${whyNot}.`] : [] });
  return {
    code: whyNot && !flag('ask') && result.verdict === 'pass' ? EXIT.incomplete : outcome.code,
    verbatim: true,
    json: { ...result, recorded: !whyNot, ...(whyNot && { notRecorded: whyNot }), next: next.json },
    text: `${outcome.text}\n\n${workspace.facts().host.localise(next.text)}`,
  };
}

export const review: Command = {
  name: 'review',
  effect: 'runs',
  printsStep: true,
  usage: '[RANGE]',
  summary:
    "Ask a panel of models or agent programs to review the working diff, a commit range, or the run's step when its review is due. A model needs PAWL_API_KEY; a program uses your own sign-in.",
  options: {
    task: "Review the run's current task, even before its review is due.",
    working: "Review the working diff, even when the run's review is due.",
    'file PATH': 'Judge a document in place of a diff; - is standard input. May be repeated.',
    'ask TEXT': "State the intent or a question. The verdict then does not count as the run's.",
    'model ID': 'Ask this model or program in place of the panel in review.panel. May be repeated.',
    'dry-run': 'Show the panel, the size and the number of calls, and send nothing.',
  },
  run,
};
