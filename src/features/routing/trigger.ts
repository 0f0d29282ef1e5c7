import { didYouMean } from '../../lib/text/nearest';
import { spelled } from './normalise';
import { type Place, placesOf } from './phrase';
import { WORD_CLASSES } from './words';

/** A bare phrase is taken to be specific, so a project's own playbook wins where its words appear. */
const DEFAULT_WEIGHT = 15;
/** How many characters may lie between the two sides of `>`. */
const NEAR = 45;

const SIGNS =
  'file plan capture status time size number name quote trace log question tiny short long asks order report'.split(
    ' ',
  );

function phrasesOf(alternative: string): string[] {
  const [, anchor, name] = alternative.match(/^(\^?)@(\w+)$/) ?? [];
  if (name === undefined) return [/^[a-z\d^#* ]*$/.test(alternative) ? alternative : spelled(alternative)];
  const members = WORD_CLASSES.get(name)?.split('|') ?? [];
  // In Korean and Japanese the verb comes last, so a class's members there are never tied to a clause's start.
  return anchor ? members.map((member) => member.replace(/^(?=[a-z])/, '^')) : members;
}

/** Gives each trigger's weight if the normalised text meets it, else 0. docs/routing.md describes the language. */
export function weigher(text: string): (trigger: string) => number {
  const found = new Map<string, Place[]>();
  function placesOfTerm(term: string): Place[] {
    return term.split('|').flatMap((alternative) => {
      const places = found.get(alternative) ?? phrasesOf(alternative.trim()).flatMap((each) => placesOf(each, text));
      found.set(alternative, places);
      return places;
    });
  }

  function saidInOrder(sequence: string): boolean {
    const [first = '', ...rest] = sequence.split(' > ');
    const follows = ([start]: Place, [, end]: Place): boolean =>
      start >= end && start - end <= NEAR && !text.slice(end, start).includes('.');
    const narrow = (earlier: Place[], term: string): Place[] =>
      earlier.length === 0 ? [] : placesOfTerm(term).filter((place) => earlier.some((each) => follows(place, each)));
    return rest.reduce(narrow, placesOfTerm(first)).length > 0;
  }

  return (trigger) => {
    const [, weight = DEFAULT_WEIGHT, rest = trigger] = trigger.match(/^(-?\d{1,2}) +(.+)/s) ?? [];
    const met = rest
      .split(' + ')
      .every((part) => (part.startsWith('!') ? !saidInOrder(part.slice(1)) : saidInOrder(part)));
    return met ? Number(weight) : 0;
  };
}

/** What is wrong with a trigger, if anything. */
export function triggerFault(trigger: string): string | undefined {
  if (/ [+>]$/.test(trigger))
    return `"${trigger}" is cut short. YAML takes # after a space for a comment, so quote it.`;
  const known = [...[...WORD_CLASSES.keys()].map((name) => `@${name}`), ...SIGNS.map((sign) => `#${sign}`)];
  const unknown = trigger.match(/(?<!\w)[@#][a-z]\w*/g)?.find((name) => !known.includes(name));
  return unknown && `${unknown} is not a word class or a sign.${didYouMean(unknown, known)}`;
}
