import { readFileSync } from 'node:fs';

export const readPrompts = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Recall, precision and silence as [right, of], for prompts labelled with the routes that each accepts. */
export function figures(prompts, routeOf) {
  const results = prompts.map(({ prompt, accept }) => ({ accept, route: routeOf(prompt) ?? 'none' }));
  const share = (among) => [among.filter(({ accept, route }) => accept.includes(route)).length, among.length];
  return {
    routed: share(results.filter(({ accept }) => !accept.includes('none'))),
    right: share(results.filter(({ route }) => route !== 'none')),
    quiet: share(results.filter(({ accept }) => accept.includes('none'))),
  };
}
