import { type Catalog, type Entry, lookUp } from '../../core/content/catalog';
import { certainRoute } from './certain';
import { ownWords } from './own-words';
import { meets } from './trigger';

const NO_PROCESS =
  'skip the process|skip the workflow|no skills|no playbook|no ceremony|just do it|절차 생략|스킬 쓰지';

export interface Routing {
  readonly entry: Entry | undefined;
  /** Every name whose triggers the prompt meets. */
  readonly triggered: readonly Entry[];
}

/** The playbook or skill that a prompt all but names. A trigger comes first, and a slash command has made its own choice. */
export function route(prompt: string, { entries }: Catalog): Routing {
  const words = ownWords(prompt);
  const isMet = meets(words.text);
  if (/^\s*\/[\w:-]+(\s|$)/.test(prompt.slice(0, 200)) || isMet(NO_PROCESS)) return { entry: undefined, triggered: [] };
  const triggered = entries.filter(({ kind, front }) => kind !== 'principle' && front.triggers?.some(isMet));
  if (triggered.length > 0) return { entry: triggered.length === 1 ? triggered[0] : undefined, triggered };
  const name = certainRoute(words);
  return { entry: name === undefined ? undefined : lookUp(entries, name), triggered };
}

/** `pawl show` works for every skill on every host, whether or not the model may invoke it. */
export const loadCommand = ({ kind, name }: Entry): string =>
  kind === 'playbook' ? `\`pawl start ${name} "GOAL"\`` : `\`pawl show ${name}\``;
