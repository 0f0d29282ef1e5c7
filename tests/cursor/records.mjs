import { readdirSync } from 'node:fs';
import { join } from 'node:path';

const linesOf = (text, type) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
    .filter((record) => record.type === type);

/** The records of one type in the project's runs. */
export const recordsOf = (project, type) =>
  readdirSync(join(project.root, '.pawl/runs'))
    .filter((name) => /^\d/.test(name))
    .flatMap((id) => linesOf(project.read(`.pawl/runs/${id}/ledger.jsonl`), type));

export const sessionRecordsOf = (project, { session }, type) =>
  linesOf(project.read(join(project.home, '.local/state/pawl/sessions', `${session}.jsonl`)), type);
