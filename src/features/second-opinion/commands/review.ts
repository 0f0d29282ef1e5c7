import { UsageError } from '../../../lib/problem';
import { clip, count, fewOf } from '../../../lib/text/excerpt';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { stepOutcome } from '../../../system/cli/run-access';
import { requireKey } from '../../../system/models/api';
import { sizeText } from '../../../system/models/content';
import { modelSettings } from '../../../system/models/model-settings';
import type { Workspace } from '../../../system/workspace/workspace';
import { chosenChange, dueReview } from '../io/change';
import { changeMatter, documentsMatter, type Matter } from '../io/matter';
import { askPanel, defaultMembers, membersOf } from '../io/panel';
import { findingText, type PanelResult, panelResult, resultText, withheldText } from '../io/result';

const EXIT = { pass: 0, fail: 1, incomplete: 2 };
const KEPT_FINDINGS = 100;
const KEPT_CHARS = 4000;

function chosenMatter(call: Call, limit: number): Matter {
  const { args, flag, option, options, runtime, workspace } = call;
  if (args.length + ['task', 'working', 'file'].filter(flag).length > 1)
    throw new UsageError('Give only one of a range such as main..HEAD, --task, --working and --file.');
  const question = option('ask') ?? '';
  if (flag('file')) return documentsMatter(options('file'), question, limit, runtime.cwd);
  return changeMatter(chosenChange(call), question, limit, workspace.facts());
}

/** Records the panel's verdict for the tree that it saw, or says why not. */
function recordVerdict(workspace: Workspace, { due, covers, unshown }: Matter, result: PanelResult): string {
  if (result.verdict === 'incomplete') return 'not every member gave a verdict';
  workspace.refresh();
  if (workspace.facts().snapshot().tree !== due?.tree) return 'the code changed under review';
  const now = dueReview(workspace.facts());
  if (now?.step !== due.step || now.review !== due.review) return 'the run moved on meanwhile';
  const kept = result.findings.slice(0, KEPT_FINDINGS);
  const findings = kept.map((finding) => ({ severity: finding.severity, text: findingText(finding) }));
  const said = { pass: result.verdict === 'pass', findings, text: clip(resultText(result), KEPT_CHARS) };
  const by = `pawl review: ${result.members.map(({ name }) => name).join(', ')}`;
  workspace.record([
    { type: 'verdict', ...now, ...said, covers, unshown: unshown?.[0] ? unshown : undefined, source: 'observed', by },
  ]);
  return '';
}

function concluded({ flag, workspace }: Call, matter: Matter, result: PanelResult): Outcome {
  const { verdict } = result;
  const outcome = { code: EXIT[verdict], verbatim: true, text: resultText(result) };
  if (!matter.due) {
    if (matter.covers && !flag('ask') && verdict !== 'incomplete')
      workspace.recordInSession([{ type: 'reviewed', ...matter.covers, pass: verdict === 'pass' }]);
    return { ...outcome, json: { ...result, recorded: false } };
  }
  // The author may not steer the review that the run relies on.
  const whyNot = flag('ask') ? '--ask changed the brief' : recordVerdict(workspace, matter, result);
  const next = stepOutcome(workspace, { lead: whyNot ? [`Not recorded in the run: ${whyNot}.`] : [] });
  return {
    code: whyNot && !flag('ask') && verdict === 'pass' ? EXIT.incomplete : outcome.code,
    verbatim: true,
    json: { ...result, recorded: !whyNot, ...(whyNot && { notRecorded: whyNot }), next: next.json },
    text: `${outcome.text}\n\n${workspace.facts().host.localise(next.text)}`,
  };
}

async function run(call: Call): Promise<Outcome> {
  const { flag, options, runtime, workspace } = call;
  const settings = modelSettings(workspace.facts().settings());
  const members = flag('model') ? membersOf(options('model'), workspace) : defaultMembers(settings.panel, workspace);
  if (!flag('dry-run') && members.some((member) => 'model' in member))
    requireKey(runtime.env, ", name a program in agents.reviewer, or use the host's reviewer subagents");
  const matter = chosenMatter(call, settings.maxRequestBytes);
  const { title: subject, briefs, withheld, due, untracked = [] } = matter;
  const include = '`git add -N FILE` makes one part of the change.';
  if (untracked.length > 0) runtime.err(`Untracked files are not sent: ${fewOf(untracked)}. ${include}\n`);
  if (briefs.length === 0) {
    const next = due
      ? '`pawl next` gives the dispatch.'
      : 'For committed work, give a range: `pawl review main..HEAD`.';
    const text = `Nothing to review in ${subject}: the diff is empty. ${next}${withheldText(withheld)}`;
    return { json: { verdict: 'empty', subject, withheld }, text };
  }

  const names = members.map(({ name }) => name);
  const [parts, calls, bytes] = [briefs.length, briefs.length * members.length, Buffer.byteLength(briefs.join(''))];
  const size = `${sizeText(bytes)}${parts > 1 ? ` in ${parts} parts, split by file,` : ''}`;
  const plan = `${count(calls, 'call')} for ${subject}: ${size} to each of ${names.join(', ')}.`;
  if (flag('dry-run'))
    return { json: { subject, members: names, parts, calls, bytes, withheld }, text: plan + withheldText(withheld) };
  runtime.err(`${plan}\n`);
  const { heard, tokens } = await askPanel(members, matter, settings, runtime);
  return concluded(call, matter, panelResult(heard, matter, tokens));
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
