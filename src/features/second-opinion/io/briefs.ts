import type { Facts } from '../../../core/run/facts';
import { UsageError } from '../../../lib/problem/errors';
import { briefText } from '../../../lib/text/brief-text';
import { fewOf } from '../../../lib/text/excerpt';
import { sizeText } from '../../../system/models/tokens';
import { type Briefs, type ReviewSubject, reviewerBriefs, sharedSections } from '../../reviews/reviewer-brief';

const MAX_PARTS = 20;
/** What a part's lists of files and flags may add to it. */
const SLACK_BYTES = 10_000;

const tooLarge = (what: string, size: number, remedy: string): UsageError =>
  new UsageError(`${what} is ${sizeText(size)}, too large to send. Nothing was sent. ${remedy}`);

/** The reviewer agents' own brief, in as many parts as the limit on a request calls for. */
export function briefsFor(subject: ReviewSubject, limit: number, facts: Facts): Briefs {
  const frame = Buffer.byteLength(briefText(sharedSections(subject, facts))) + SLACK_BYTES;
  if (frame + SLACK_BYTES > limit) {
    const whole = reviewerBriefs(subject, facts, Number.POSITIVE_INFINITY);
    if (Buffer.byteLength(whole.texts.join('')) <= limit) return whole;
    throw tooLarge('The brief without its diff', frame, 'Raise review.maxRequestBytes.');
  }
  const briefs = reviewerBriefs(subject, facts, limit - frame, MAX_PARTS);
  if (briefs.tooLarge.length === 0) return briefs;
  throw tooLarge(
    'The diff',
    Buffer.byteLength(subject.diff),
    `Review a smaller range, without ${fewOf(briefs.tooLarge)}.`,
  );
}

/** The whole sections that every brief begins with. */
export function sharedStart([first = '', ...others]: readonly string[]): string {
  if (others.length === 0) return '';
  let length = 0;
  while (length < first.length && others.every((other) => other[length] === first[length])) length++;
  return first.slice(0, first.lastIndexOf('\n## ', length - 4) + 1);
}
