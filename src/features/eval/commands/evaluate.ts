import pLimit from 'p-limit';
import { sum, unique } from '../../../lib/list';
import { UsageError } from '../../../lib/problem';
import { count, fewOf } from '../../../lib/text/excerpt';
import { type Call, type Command, numberOption, type Outcome } from '../../../system/cli/command';
import { openApi, requireKey } from '../../../system/models/api';
import { sizeText, tokensText } from '../../../system/models/content';
import { modelId, modelSettings } from '../../../system/models/model-settings';
import { homeFolder } from '../../../system/plugin/folders';
import { interruptible } from '../../../system/process/signals';
import { type Attempt, attemptsOf, forgetKept, judgeCalls, runAttempts, saveResults } from '../io/attempts';
import { caseResult, caseText } from '../io/score';
import { selectCases } from '../io/select';
import { hostOnlyNeed, type Trial, trialOf } from '../io/trial';

function chosenTrials(call: Call, defaultModel: string): { trials: Trial[]; warnings: string[] } {
  const { args, option, runtime, workspace } = call;
  const { repo, cwd } = workspace.facts();
  const runs = numberOption(call, 'runs', { least: 1, most: 50, whole: true });
  const places = { cwd, project: repo?.root ?? cwd, home: homeFolder(runtime.env) };
  const [trials, skipped] = [[] as Trial[], [] as string[]];
  for (const pairing of selectCases(args, places, option('skill'))) {
    const need = hostOnlyNeed(pairing.case);
    if (need) skipped.push(`Skipped ${pairing.case.name}: it needs ${need}, which only \`claude plugin eval\` has.`);
    else trials.push(trialOf(pairing, { repo, runs, defaultModel, model: option('model') }));
  }
  if (trials.length === 0) throw new UsageError(skipped.join('\n'));
  const warnings = trials.flatMap((trial) => trial.warnings.map((warning) => `In ${trial.case.name}, ${warning}.`));
  return { trials, warnings: [...skipped, ...warnings] };
}

function costOf(trials: readonly Trial[], attempts: readonly Attempt[]) {
  const due = attempts.flatMap(({ transcript, setup }) => (transcript ? [] : [setup]));
  const judging = judgeCalls(trials, attempts);
  const cost = {
    cases: trials.length,
    runs: attempts.length,
    kept: attempts.length - due.length,
    calls: due.length + judging,
    mostCalls: sum(due.map(({ tools, maxTurns }) => (tools.length > 0 ? maxTurns : 1))) + judging,
    bytes: sum(due.map(({ system, prompt }) => Buffer.byteLength(system + prompt))),
  };
  const skills = fewOf(unique(trials.map(({ skill }) => skill)));
  const kept = cost.kept > 0 ? `, ${cost.kept} kept from before` : '';
  const calls = cost.mostCalls > cost.calls ? `${cost.calls} to ${cost.mostCalls} calls` : count(cost.calls, 'call');
  const text = `${count(cost.cases, 'case')} for ${skills}: ${count(cost.runs, 'run')}${kept}. ${calls}, ${judging} of them to the judge. The opening prompts are ${sizeText(cost.bytes)} in all.`;
  return { cost, text };
}

async function run(call: Call): Promise<Outcome> {
  const { flag, option, runtime, workspace } = call;
  const { env } = runtime;
  if (!flag('dry-run')) requireKey(env);
  const settings = modelSettings(workspace.facts().settings());
  const threshold = numberOption(call, 'threshold', { least: 0, most: 1 }) ?? 1;
  const { trials, warnings } = chosenTrials(call, settings.evalModel);
  const attempts = attemptsOf(trials, env, flag('fresh'));
  const { cost, text: plan } = costOf(trials, attempts);
  const intro = [plan, ...warnings].join('\n');
  if (flag('dry-run')) return { verbatim: true, json: { ...cost, warnings }, text: intro };

  runtime.err(`${intro}\n`);
  if (flag('fresh')) forgetKept(attempts);
  const judgeModel = modelId(option('judge') ?? settings.judgeModel);
  const { tokens, stopped } = await interruptible(async (signal) => {
    const api = openApi(env, settings, signal);
    const progress = (line: string): void => runtime.err(api.stopped() ? '' : `${line}\n`);
    await runAttempts(trials, attempts, { api, limit: pLimit(settings.concurrency), judgeModel, progress });
    return { tokens: api.tokens(), stopped: api.stopped() };
  });

  const cases = trials.map((trial) => caseResult(trial, attempts));
  const complete = cases.every(({ conclusion }) => conclusion !== 'incomplete');
  const finished = attempts.filter(({ transcript }) => transcript).length;
  const goOn = `${finished} of ${count(attempts.length, 'run')} finished and are kept: the same command makes the rest.`;
  if (stopped && !complete) throw new UsageError(finished > 0 ? `${stopped} ${goOn}` : stopped);
  const transcripts = saveResults(env, cases, attempts);
  // Kept runs serve only to finish a job. The next one draws new samples.
  if (complete) forgetKept(attempts);
  // Sums of weights are not exact.
  const below = cases.filter((result) => (result.with.score?.mean ?? 0) < threshold - 1e-9).length;
  const verdict = complete
    ? `With the skill, ${cases.length - below} of ${count(cases.length, 'case')} scored ${threshold} or more.`
    : goOn;
  const usage = `Used ${tokensText(tokens)}. Read the transcripts: ${transcripts}`;
  return {
    code: complete ? (below > 0 ? 1 : 0) : 2,
    verbatim: true,
    json: { complete, cases, warnings, tokens, transcripts },
    text: [...cases.map(caseText), verdict, usage].join('\n'),
  };
}

export const evaluate: Command = {
  name: 'eval',
  effect: 'runs',
  usage: '[SKILL|CASE|PATH…]',
  summary:
    "Run a skill's cases with it and without it: by default all of this project's, or else Pawl's own. A case is evals/SKILL/CASE/prompt.md with graders/NAME.md. Needs PAWL_API_KEY.",
  options: {
    'runs N': 'Runs in each arm; 5 unless the case says otherwise.',
    'skill PATH': "Try this draft in place of the cases' own skill.",
    'model ID': 'The candidate, in place of review.evalModel.',
    'judge ID': 'The judge, in place of review.judgeModel.',
    'threshold SCORE': 'Exit 1 if a case scores less with the skill; 1 by default.',
    fresh: 'Drop the runs kept from an unfinished job.',
    'dry-run': 'Check the cases, show the size and the number of calls, and send nothing.',
  },
  run,
};
