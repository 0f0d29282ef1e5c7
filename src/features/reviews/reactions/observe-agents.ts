import { blocks, declinesVerdict, readReport } from '../../../core/agents/agent-report';
import { type AgentCall, judges } from '../../../core/agents/fold';
import { type Decision, reaction } from '../../../core/events/reaction';
import type { RunEntry, RunRecord } from '../../../core/ledger/schema';
import type { Facts } from '../../../core/run/facts';
import { entriesOf, isOpen, type Run, withRecords } from '../../../core/run/fold';
import { CLOSING_KEY } from '../../../core/run/gate';
import { locate } from '../../../core/run/position';
import { matchesAny } from '../../../lib/text/paths';
import { sessionCalls } from '../outside-run';
import { jobOf } from '../reviewer-brief';

type CallRecord = Extract<RunRecord, { type: 'linked' | 'reported' | 'brief-read' }>;
type Reported = Extract<RunRecord, { type: 'reported' }>;

/** Where calls are on record: in the open run, or in the session for a review outside one. */
interface CallLog {
  readonly run?: Run;
  readonly calls: readonly AgentCall[];
  readonly reports: readonly RunEntry<'reported'>[];
  readonly reads: readonly RunEntry<'brief-read'>[];
}

const ASK_VERDICT =
  'End with one line, `VERDICT: pass` or `VERDICT: fail`, after any findings. If you could not review it, say why and end with `VERDICT: none`.';
const ASK_STATUS = 'End with one line: `STATUS: DONE`, or DONE_WITH_CONCERNS, NEEDS_CONTEXT or BLOCKED.';

/** The likeliest comes first. A run that was paused or abandoned still hears from the agents that it sent. */
function logsOf(facts: Facts): CallLog[] {
  const run = facts.run();
  const [reports, reads] = [facts.sessionLog('reported'), facts.sessionLog('brief-read')];
  const session = { calls: sessionCalls(facts), reports, reads };
  if (!run) return [session];
  const own = { run, calls: run.dispatches, reports: entriesOf(run, 'reported'), reads: entriesOf(run, 'brief-read') };
  return isOpen(run) ? [own, session] : [session, own];
}

const into = ({ run }: CallLog, records: readonly CallRecord[]): Decision =>
  run ? { run: records } : { session: records };

function reported(agent: string, message: string, log: CallLog, calls: readonly AgentCall[], facts: Facts): Reported {
  const { tree, head } = calls.some((call) => call.tree) ? facts.snapshot() : { tree: '', head: '' };
  const record = { type: 'reported', agent, ...readReport(message), tree, head } as const;
  const last = log.reports.findLast((each) => each.agent === agent);
  if (!last?.sentBack) return message === '' && !facts.host.can.showAgentResults ? { ...record, unseen: true } : record;
  // An agent that was sent back may give only what was missing, so the rest of its first report stands.
  const { sentBack, seq, at, ...first } = last;
  const findings = record.findings.length > 0 ? record.findings : first.findings;
  const fails = record.pass && findings.some(blocks);
  return { ...first, ...record, text: message ? record.text : first.text, findings, ...(fails && { pass: false }) };
}

/** An agent that runs out of turns fires no stop event, so its end is taken from the host's result, never as a verdict. */
export const afterAgent = reaction('record', ['after-agent', 'prompt'], (event, facts) => {
  const { agent, usage } = event.kind === 'prompt' ? { ...event.finished } : { ...event, agent: event.started };
  if (!agent) return undefined;
  for (const log of logsOf(facts)) {
    const call = log.calls.findLast((each) =>
      event.kind === 'prompt' ? each.agent === agent : each.call === event.call,
    );
    if (!call) continue;
    const ended = event.kind === 'prompt' || event.ended;
    const silent = log.reports.every(
      (each) => each.agent !== agent || each.seq < call.seq || each.next || each.sentBack,
    );
    return into(log, [
      ...(!call.agent || usage ? [{ type: 'linked', call: call.call, agent, ...usage } as const] : []),
      ...(ended && silent ? [reported(agent, '', log, [call], facts)] : []),
    ]);
  }
  return undefined;
});

/** What the implementer can still supply itself, which saves the controller a round. */
function stillMissing(run: Run, call: AgentCall, facts: Facts): string | undefined {
  const { current } = locate(run, facts);
  const own =
    current?.step.key === call.step && current.unmet.every(({ name }) => !['work', 'repair', 'review'].includes(name));
  return own && !current.need.user ? `Not done yet. ${current.need.missing.join(' ')} Then report again.` : undefined;
}

/** The reviewer who passed a task's spec has its diff in mind, so it judges the quality too, unless two are called for. */
function goesOnToQuality(run: Run, call: AgentCall, record: Reported, facts: Facts): boolean {
  if (call.review !== 'spec' || !record.pass || record.tree !== call.tree || !facts.host.can.showAgentResults)
    return false;
  const sensitive = call.covers?.paths.some(matchesAny(facts.settings().sensitivePaths)) ?? true;
  const judged = run.verdicts.some(
    ({ review, tree, part }) => review === 'quality' && tree === call.tree && part?.n === call.part?.n,
  );
  return !sensitive && !judged && !run.start.modes.includes('two-reviewers');
}

const hasRead = ({ reads, reports }: CallLog, { mustRead, seq }: AgentCall, agent: string, report: string): boolean =>
  !mustRead ||
  (mustRead.code !== '' && report.includes(mustRead.code)) ||
  reads.some((read) => read.agent === agent && read.path === mustRead.path && read.seq > seq) ||
  reports.some((each) => each.agent === agent && each.seq > seq && each.next);

export const agentStop = reaction('record', ['agent-stop'], (event, facts) => {
  const { agent } = event;
  const logs = agent?.type ? logsOf(facts) : [];
  const log = logs.find(({ calls }) => calls.some((call) => call.agent === agent?.id)) ?? logs[0];
  if (!agent || !log) return undefined;
  const { run, calls, reports } = log;
  const own = calls.findLast((each) => each.agent === agent.id);
  // In the foreground the host has not yet said which call started this agent, so it may be any that has none.
  const candidates = own ? [own] : calls.slice(-20).filter((each) => !each.agent);
  if (candidates.length === 0 || (!run && own?.report?.pass !== undefined)) return undefined;
  const call =
    own ??
    candidates.findLast((each) => agent.type === facts.host.agentType(judges(each) ? 'reviewer' : 'implementer'));
  const sentOn = reports.some((each) => each.agent === agent.id && each.next && each.seq > (call?.seq ?? 0));
  // The same stop a second time is no answer to the second review.
  if (sentOn && !event.continued) return undefined;
  const { pass, ...rest } = reported(agent.id, event.report, log, candidates, facts);
  const unread =
    candidates.some(judges) && !candidates.filter(judges).some((each) => hasRead(log, each, agent.id, event.report));
  const record = pass === undefined || (pass && unread) ? rest : { ...rest, pass };
  const sendBack = (hold: string | undefined): Decision =>
    hold ? { ...into(log, [{ ...record, sentBack: true }]), hold } : into(log, [record]);
  if (!call || event.continued || (run && !isOpen(run)) || !facts.host.can.holdStop || call.kind === 'unit')
    return into(log, [record]);
  if (unread && pass !== false)
    return sendBack(`Read your brief to its end, then report again: ${call.mustRead?.path}`);
  if (run && goesOnToQuality(run, call, record, facts)) {
    const hold = `Your spec verdict is on record. Now review the quality of the same diff.\n\n${jobOf('quality', facts)}\n${ASK_VERDICT}`;
    return { run: [{ ...record, next: 'quality' }], hold };
  }
  if (judges(call)) return sendBack(pass === undefined && !declinesVerdict(event.report) ? ASK_VERDICT : undefined);
  if (!run || record.status !== 'DONE') return sendBack(record.status ? undefined : ASK_STATUS);
  const answered = withRecords(run, [{ type: 'linked', call: call.call, agent: agent.id }, record]);
  return sendBack(stillMissing(answered, call, facts));
});

/** Where the brief could not be put in the prompt, opening it is evidence that it was read. */
export const briefOpened = reaction('record', ['before-read', 'after-shell'], (event, facts) => {
  const { agent } = event;
  if (!agent || facts.host.can.rewriteInput) return undefined;
  const said = event.kind === 'before-read' ? event.path : event.exit ? '' : event.command;
  for (const log of logsOf(facts)) {
    const { path } =
      log.calls.findLast(({ mustRead, report }) => mustRead && !report && said.includes(mustRead.path))?.mustRead ?? {};
    if (path) return into(log, [{ type: 'brief-read', agent: agent.id, path }]);
  }
  return undefined;
});

/** A run ends at the first pass. A second reviewer of the same code who then fails it opens the run again. */
export const lateFailure = reaction('open', ['agent-stop'], ({ agent, report }, facts) => {
  const run = facts.run();
  const call = run?.phase === 'complete' ? run.dispatches.findLast((each) => each.agent === agent?.id) : undefined;
  if (!run || call?.review !== 'final' || call.report || readReport(report).pass !== false) return undefined;
  const bound = { type: 'bound', host: run.host, session: run.session } as const;
  return { run: [bound, { type: 'reopened', step: CLOSING_KEY }] };
});
