import { reaction } from '../../core/events/reaction';
import { typedCommand } from '../../core/events/typed-command';
import { asData } from '../../lib/text/excerpt';

/** What the user sent from the page: a remark on a document, or their pick among mock-ups. */
export interface Comment {
  readonly kind: 'remark' | 'pick';
  /** The document, or the mock-up. */
  readonly about: string;
  readonly quote: string;
  readonly text: string;
  /** The session of the run that the page showed. */
  readonly session?: string | undefined;
  readonly sent?: boolean;
}

export interface Filed {
  readonly file: string;
  readonly comment: Comment;
}

export const MAX_COMMENT_CHARS = 4000;
export const MAX_QUOTE_CHARS = 500;
/** A hook's context is cut short near 10,000 characters, and other reactions need some of it. */
const ROOM_CHARS = 6000;

function commentText({ kind, about, quote, text }: Comment): string {
  if (kind === 'pick') return `Picked the mock-up ${about}${text && `: ${text}`}`;
  return `On ${about}${quote && `, at "${quote}"`}: ${text}`;
}

export const commentsText = (filed: readonly Filed[]): string =>
  `The user sent this from \`pawl view\`. It approves nothing.\n${asData(filed.map(({ comment }) => commentText(comment)).join('\n'), Number.POSITIVE_INFINITY)}`;

export const markedSent = ({ file, comment }: Filed) => ({
  path: file,
  text: JSON.stringify({ ...comment, sent: true }),
});

export const deliverComments = reaction('tell', ['prompt'], (event, facts) => {
  // A hook answers `/pawl:status` itself, so the model would never see them.
  const reachesModel = event.human && !event.agent && typedCommand(event)?.name !== 'status';
  const all = reachesModel ? facts.probe.comments().filter(({ comment }) => !comment.sent) : [];
  const isOthers = ({ comment }: Filed): boolean =>
    comment.session !== facts.session &&
    facts.openRuns().some(({ session }) => session !== undefined && session === comment.session);
  const waiting = all.filter((each) => !isOthers(each));
  let room = ROOM_CHARS;
  const given = waiting.filter(({ comment }) => {
    room -= commentText(comment).length;
    return room >= 0;
  });
  if (given.length === 0) return undefined;
  const left = waiting.length - given.length;
  const more = left > 0 ? `\nRead the other ${left} first: \`pawl view --comments\`.` : '';
  return { context: commentsText(given) + more, files: given.map(markedSent) };
});
