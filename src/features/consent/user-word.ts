import { type Decision, deny, reaction } from '../../core/events/reaction';
import { pawlCalls } from '../../core/events/shell-calls';
import { typedCommand } from '../../core/events/typed-command';
import { activeRun, currentStep, type Facts } from '../../core/run/facts';
import { lastOf } from '../../core/run/fold';
import { stepDocument } from '../../core/run/step-document';
import { compact } from '../../lib/list';
import { messageOf } from '../../lib/problem';
import { oneLine } from '../../lib/text/excerpt';
import { redact } from '../../lib/text/redact';
import { awaitsApproval, NOUNS, USER_COMMANDS, type UserCommand, userRecords, whatIsApproved } from './consent';

const userCommand = (name: string | undefined): UserCommand | undefined =>
  USER_COMMANDS.find((command) => command === name);

function recorded(command: UserCommand, words: readonly string[], via: string, facts: Facts): Decision {
  try {
    return { run: userRecords(command, facts, words, via), notice: `Pawl recorded your ${NOUNS[command]}.` };
  } catch (error) {
    const notice = `Pawl recorded nothing. ${messageOf(error)}`;
    return { notice, context: notice };
  }
}

export const typedWord = reaction('record', ['prompt'], (event, facts) => {
  const typed = typedCommand(event);
  const command = userCommand(typed?.name);
  return command && typed && recorded(command, typed.rest.split(/\s+/).filter(Boolean), 'typed', facts);
});

const ABOUT_APPROVAL = /approv|go ahead|proceed|looks? (right|good|ok)|승인|진행할까|批准|承認/i;
const YES =
  /^((yes|ok|예|네)[,.!]? ?)?(approved?( it| the \w+)?|go ahead|proceed|looks (good|right)|build it|승인(합니다)?|진행|是|批准|はい|承認)?[.!]?( \(recommended\))?$/i;

/** Only a plain yes to a question about approval. Anything longer may hold a "but". */
export const answeredWord = reaction('record', ['answers'], ({ answers }, facts) => {
  const current = activeRun(facts) && currentStep(facts);
  const waiver = answers.find(({ answer }) => /^waive( it)?$/i.test(answer.trim()));
  if (current && waiver) return recorded('waive', [waiver.question], 'answer', facts);
  const about = answers.filter(({ question, answer }) => ABOUT_APPROVAL.test(`${question} ${answer}`));
  const yes = about.length > 0 && about.every(({ answer }) => answer.trim() !== '' && YES.test(answer.trim()));
  return current && awaitsApproval(current) && yes ? recorded('approve', [], 'answer', facts) : undefined;
});

/**
 * The CLI acts for the user only while a question about that command is open. If the user says no, the command never
 * runs, and the next event withdraws the question.
 */
export const askTheUser = reaction('record', ['before-shell', 'prompt', 'stop'], (event, facts) => {
  const run = activeRun(facts);
  const calls =
    event.kind === 'before-shell' ? pawlCalls(event.command, facts).filter((args) => !args.includes('--help')) : [];
  if (calls.some(([name]) => name === 'verdict') && facts.host.can.showAgentResults)
    return deny("Verdicts come from the reviewer's own last message here. `pawl next` gives the dispatch.");
  const asking = calls.filter(([name]) => userCommand(name));
  if (!run) return undefined;
  if (asking.length === 0)
    return lastOf(run, 'asked')?.commands.length ? { run: [{ type: 'asked', commands: [] }] } : undefined;
  if (event.agent) return deny('Only the user can do that. Put it in your report, and end with `STATUS: BLOCKED`.');
  const current = facts.position()?.current;
  const commands = asking.map(([name = '']) => name);
  const spelled = (prefix: string): string =>
    asking.map((args) => `\`${prefix}${oneLine(args.join(' '), 200)}\``).join(' and ');
  const document = current && stepDocument({ run, step: current.step, facts });
  // The line has not run yet, so what the step needs now may not be what the user is asked about.
  const first = calls
    .slice(0, calls.indexOf(asking[0] ?? []))
    .filter(([name, first]) => (name === 'done' && first !== document) || (name === 'config' && first !== 'get'))
    .map((args) => `\`pawl ${oneLine(redact(args.join(' ')), 1500)}\``);
  const needs = first[0]
    ? `The answer is about this, which runs first: ${first.join(' and ')}.`
    : oneLine(current?.need.missing[0]?.split(/(?<=\.) (?!The user)/)[0] ?? '', 300);
  const where = current ? ` at "${oneLine(current.step.title)}". ${needs}` : '.';
  const reason = compact([
    `Only the user can allow ${spelled('pawl ')}${where}`,
    commands.includes('waive') && ' After a waiver the run ends unverified.',
    !facts.attended() && ' Nobody is there to ask: `pawl next` says how to go on.',
    commands.includes('approve') && whatIsApproved(facts),
  ]).join('');
  const ifNotAsked = `This editor cannot be relied on to ask. Have the user type ${spelled('/pawl:')}.`;
  return { permission: 'ask', reason, ifNotAsked, run: [{ type: 'asked', commands }] };
});
