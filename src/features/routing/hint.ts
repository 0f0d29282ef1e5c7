import type { Entry } from '../../core/content/catalog';

/** `pawl show` works for every skill on every host, whether or not the model may invoke it. */
export const loadCommand = ({ kind, name }: Entry): string =>
  kind === 'playbook' ? `\`pawl start ${name} "GOAL"\`` : `\`pawl show ${name}\``;

export const hintFor = (entry: Entry): string =>
  `Pawl: the ${entry.name} ${entry.kind} fits this request. Begin with ${loadCommand(entry)}, unless it is a tiny job.`;
