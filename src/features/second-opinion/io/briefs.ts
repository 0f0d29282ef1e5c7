import { diffFiles, joinFiles } from '../../../lib/diff';
import { UsageError } from '../../../lib/problem/errors';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import { sizeText } from '../../../system/models/tokens';
import { type ReviewSubject, reviewerBrief } from '../../reviews/reviewer-brief';

const MAX_PARTS = 20;
/** What a part's flags and headings may add to it. */
const SLACK_BYTES = 10_000;
const LISTED_FILES = 200;

const bytes = (text: string): number => Buffer.byteLength(text);

const tooLarge = (what: string, size: number, remedy: string): UsageError =>
  new UsageError(`${what} is ${sizeText(size)}, too large to send. Nothing was sent. ${remedy}`);

/** Whole files, in order, in as few groups as that order allows. */
function pack(sizes: ReadonlyMap<string, number>, room: number): Set<string>[] {
  const groups: Set<string>[] = [];
  let left = 0;
  for (const [path, size] of sizes) {
    if (size > room)
      throw tooLarge(
        `The diff of ${oneLine(path)}`,
        size,
        'Review a range without it, or raise review.maxRequestBytes.',
      );
    if (size > left) {
      groups.push(new Set());
      left = room;
    }
    groups.at(-1)?.add(path);
    left -= size;
  }
  return groups;
}

/** The reviewer agents' own brief, or one for each group of files where that is too large. Nothing is ever cut. */
export function briefsFor(subject: ReviewSubject, limit: number): string[] {
  const size = bytes(subject.diff) + bytes(subject.fix?.diff ?? '');
  const narrow = 'Review a smaller range.';
  if (size > limit * MAX_PARTS) throw tooLarge('The diff', size, narrow);
  const whole = size < limit ? reviewerBrief(subject) : undefined;
  if (whole && bytes(whole) <= limit) return [whole];

  const [files, fixed] = [diffFiles(subject.diff), diffFiles(subject.fix?.diff ?? '')];
  const sizes = new Map<string, number>();
  for (const { path, text } of [...files, ...fixed]) sizes.set(path, (sizes.get(path) ?? 0) + bytes(text));
  const note = `The diff is too large for one request, so you see some of its files and others review the rest. Do not report as missing what may be in a file that you cannot see. All the files: ${fewOf([...sizes.keys()], LISTED_FILES)}.`;
  const briefOf = (paths: ReadonlySet<string>): string =>
    reviewerBrief({
      ...subject,
      asked: [...subject.asked, ['One part of the change', note]],
      diff: joinFiles(files.filter(({ path }) => paths.has(path))),
      ...(subject.fix && { fix: { ...subject.fix, diff: joinFiles(fixed.filter(({ path }) => paths.has(path))) } }),
    });
  const frame = bytes(briefOf(new Set())) + SLACK_BYTES;
  if (frame >= limit) throw tooLarge('The brief without its diff', frame, 'Raise review.maxRequestBytes.');
  const groups = pack(sizes, limit - frame);
  if (groups.length > MAX_PARTS) throw tooLarge('The diff', size, narrow);
  return groups.map(briefOf);
}

/** The whole sections that every brief begins with. */
export function sharedStart([first = '', ...others]: readonly string[]): string {
  if (others.length === 0) return '';
  let length = 0;
  while (length < first.length && others.every((other) => other[length] === first[length])) length++;
  return first.slice(0, first.lastIndexOf('\n## ', length - 4) + 1);
}
