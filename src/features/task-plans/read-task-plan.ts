import { CURRENT_HEADING, GOAL_NAME } from '../../lib/languages/task-plan-labels';
import { linesOf } from '../../lib/text/markdown';
import { bodyOf, type Mention, mentionsIn, type Outline, outlineOf } from './phase-forms';
import { labelOf, plain, titleAndStatus } from './phase-line';
import { type Box, KEPT_CURRENT, type Phase, type Status, type TaskPlan } from './task-plan';

const GOAL_HEADING = new RegExp(String.raw`^[^\p{L}]{0,9}${GOAL_NAME}[^\p{L}]{0,4}(?:\(.*\))?$`, 'iu');
const GOAL_LINE = new RegExp(String.raw`^[^\p{L}]{0,12}${GOAL_NAME}[*\s]{0,4}[:：]`, 'iu');
const GOAL_CHARS = 4000;

const numberOf = ({ label, title }: Mention): string | undefined =>
  label?.id ?? title.match(/^(\d{1,4}(?:\.\d{1,3})?)[.):、]? /)?.[1];

/** Drops a mention that lies inside an earlier one, as a sub-phase does. */
function outermost(mentions: readonly Mention[]): Mention[] {
  let end = 0;
  return mentions.filter((mention) => {
    if (mention.line <= end) return false;
    end = mention.end;
    return true;
  });
}

/** The form that the plan uses for its phases: the first of these that it has. */
function chooseForm(outline: Outline, { headings, items, rows }: ReturnType<typeof mentionsIn>): Mention[] {
  const sure = (mentions: Mention[]) => mentions.filter(({ label }) => label?.sure);
  const hasStatus = (mention: Mention): boolean =>
    mention.slots.length > 0 || typeof bodyOf(outline, mention).status === 'object';
  const tracked = (mention: Mention): boolean => hasStatus(mention) || bodyOf(outline, mention).boxes.length > 0;
  const ifAny = (mentions: Mention[], test: (mention: Mention) => boolean) => (mentions.some(test) ? mentions : []);
  // A title such as "# Phase 4: Billing" names the whole plan.
  const [top] = headings;
  const isTitle = top && top.end === outline.length && headings.length > 1;
  const inner = isTitle ? headings.slice(1) : headings;
  const listed = (mentions: Mention[]) => outermost(mentions.filter((mention) => mention.listed));
  const titled = outermost(sure(inner));
  const ticked = sure(items).filter(hasStatus);
  const coversHeadings = (list: Mention[]): boolean => {
    const numbers = new Set(list.map(numberOf));
    return titled.length > 0 && numbers.size > titled.length && titled.every((one) => numbers.has(numberOf(one)));
  };
  const labelledItems = () => sure(items).filter((item) => item.listed || tracked(item));
  const forms = [
    // Headings for only some of the phases are notes on them, and the list is the plan.
    () => [ticked, sure(rows).filter(hasStatus)].find(coversHeadings) ?? [],
    () => titled,
    () => ifAny(listed(items), (item) => hasStatus(item) && !item.label?.sure && ticked.length === 0),
    () => ifAny(labelledItems(), tracked),
    () => ifAny(listed(rows), hasStatus),
    () => ifAny(sure(rows), hasStatus),
    () => ifAny(listed(inner), tracked),
    () => ifAny(outermost(inner.filter(({ label }) => label)), tracked),
    () => items.filter((item) => item.label && hasStatus(item)),
    () => outermost(inner.filter((heading) => numberOf(heading) && hasStatus(heading))),
    () => listed(sure(items)),
  ];
  return forms.reduce<Mention[]>((found, form) => (found.length > 0 ? found : form()), []);
}

function fromBoxes(boxes: readonly Box[]): Status {
  if (boxes.length === 0) return 'unknown';
  const ticks = boxes.filter(({ ticked }) => ticked).length;
  return ticks === boxes.length ? 'complete' : ticks > 0 ? 'in_progress' : 'pending';
}

const nameOf = ({ label, title }: Mention): string =>
  (label?.rest ?? title.replace(/^\d[\d.]*[.):、]? /, '')).replace(/^[\s:：.)、—–-]+/, '') || title;

function phasesOf(outline: Outline, pointer: ReturnType<typeof currentOf>): Phase[] {
  // The "Current Phase" line points at a phase, and is often stale. It is no phase, and at most a hint.
  const found = mentionsIn(outline);
  const mentions = { ...found, items: found.items.filter(({ line }) => line !== pointer?.line) };
  const inProgress = pointer?.status === 'in_progress' ? pointer.id : undefined;
  const chosen = chooseForm(outline, mentions);
  const own = new Set(chosen);
  const others = new Map<string, Mention[]>();
  for (const mention of [...mentions.rows, ...mentions.items, ...mentions.headings]) {
    const id = mention.label?.sure || (mention.listed && mention.line === mention.end) ? numberOf(mention) : undefined;
    if (id && !own.has(mention) && !others.get(id)?.push(mention)) others.set(id, [mention]);
  }
  const seen = new Map<string, 'boxes' | 'status'>();
  const uses = new Map<string, number>();
  return chosen.flatMap((mention, n): Phase[] => {
    const number = numberOf(mention) ?? String(n + 1);
    const name = nameOf(mention);
    const body = bodyOf(outline, mention);
    const written = typeof body.status === 'object' ? [body.status] : [];
    // "Phase 1 results" further down is a note on the phase. A second list that starts at 1 again has new phases.
    const bare = written.length + mention.slots.length + body.boxes.length === 0;
    // A plan that is kept as a log uses one title again. With boxes or a status line of its own, that is new work.
    const earlier = seen.get(`${number} ${name}`);
    const repeats = earlier && body.boxes.length === 0 && (earlier === 'boxes' || written.length === 0);
    if (mention.label && uses.has(number) && (bare || repeats)) return [];
    seen.set(`${number} ${name}`, body.boxes.length > 0 ? 'boxes' : 'status');
    const use = (uses.get(number) ?? 0) + 1;
    uses.set(number, use);
    const otherMentions =
      use > 1 ? [] : (others.get(number) ?? []).filter(({ line }) => line < mention.line || line > mention.end);
    const slots = [...written, ...mention.slots, ...otherMentions.flatMap((other) => other.slots)];
    const boxes =
      [body.boxes, ...otherMentions.map((other) => bodyOf(outline, other).boxes)].find((all) => all.length > 0) ?? [];
    const hinted = fromBoxes(boxes);
    const current = number === inProgress && hinted !== 'complete';
    const unreadable = body.status === 'unknown' && 'unknown';
    const status = slots[0]?.status ?? (unreadable || (current ? 'in_progress' : hinted));
    const id = use > 1 ? `${number}-${use}` : number;
    return [{ id, title: mention.title, name, line: mention.line, status, slots, boxes, needs: body.needs }];
  });
}

function goalOf({ sections, at, whole, length }: Outline, firstPhase: number): string {
  const section = sections.find(({ text }) => GOAL_HEADING.test(plain(text)));
  const labelled = linesOf(1, Math.min(length, firstPhase - 1)).find((line) => GOAL_LINE.test(at(line)));
  const inline = labelled === undefined ? '' : whole(labelled).replace(GOAL_LINE, '').slice(0, GOAL_CHARS);
  if (plain(inline) && !(section && section.line < (labelled ?? 0))) return plain(inline);
  const after = section?.line ?? labelled ?? length;
  const lines = linesOf(after + 1, Math.min(section?.ownEnd ?? length, after < firstPhase ? firstPhase - 1 : length))
    .map(whole)
    .filter((line) => !/^[\s*_-]{3,}$/.test(line));
  const start = lines.findIndex((line) => /[\p{L}\p{N}]/u.test(line));
  // A section of its own is all goal. After a label, the goal ends with its paragraph.
  const end = section ? -1 : lines.findIndex((line, n) => n > start && (!line.trim() || line.startsWith('#')));
  const own = start < 0 ? [] : lines.slice(start, end < 0 ? undefined : end);
  return plain(own.join(' ').slice(0, GOAL_CHARS));
}

function currentOf({ sections, at }: Outline) {
  const section = sections.find(({ text }) => CURRENT_HEADING.test(plain(text)));
  if (!section) return undefined;
  const inline = at(section.line).match(/[:：]\s*(?=\S)/);
  const line = inline ? section.line : linesOf(section.line + 1, section.ownEnd).find((n) => at(n).trim());
  if (!line) return undefined;
  const { title, slots } = titleAndStatus(at(line), inline ? (inline.index ?? 0) + inline[0].length : 0, line);
  const marker = at(line).indexOf(KEPT_CURRENT);
  const kept = marker > 0 && !inline ? { kept: { line, from: 0, text: at(line).slice(0, marker).trimEnd() } } : {};
  return { id: labelOf(title)?.id, line, ...kept, status: slots[0]?.status };
}

export function readTaskPlan(text: string): TaskPlan {
  const outline = outlineOf(text);
  const current = currentOf(outline);
  const phases = phasesOf(outline, current);
  const goal = goalOf(outline, phases[0]?.line ?? Number.POSITIVE_INFINITY);
  return { title: plain(outline.sections[0]?.text ?? ''), goal, phases, ...(current && { current }) };
}
