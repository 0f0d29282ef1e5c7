const WEIGHT = /^(-?)\d{1,2} +(?=\S)/;

/** Each form that triggers once had, and what takes its place. */
const OLD_FORMS: readonly (readonly [RegExp, string])[] = [
  [/^\d{1,2} +\S/, 'leave out the weight'],
  [/^-\d{1,2} +\S/, 'for a negative weight, add `+ !WORDS` to the other triggers'],
  [/ >( |$)/, 'for `a > b` write `a + b`'],
  [/\^/, 'leave out `^`'],
  [/\w\*/, 'for `deploy*` list the words, as in `deploy|deploying`'],
  [/(?<!\w)@[a-z]/, 'for a word class such as `@fault` list your own words, as in `bug|crash`'],
  [/(?<!\w)#[a-z]| \+$/, 'leave out a sign such as `#order`, with its `+`'],
];

export const replacementsFor = (trigger: string): string[] =>
  OLD_FORMS.flatMap(([form, replacement]) => (form.test(trigger) ? [replacement] : []));

/** A trigger that differs only by a weight still means what it did. Any other old one could now match too much. */
export function usableTriggers(triggers: readonly string[]): string[] {
  return triggers
    .map((trigger) => (WEIGHT.exec(trigger)?.[1] === '' ? trigger.replace(WEIGHT, '') : trigger))
    .filter((trigger) => replacementsFor(trigger).length === 0);
}
