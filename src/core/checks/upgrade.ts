import type { Unchecked } from '../ledger/format';

interface FormerTest {
  readonly check?: { readonly command?: string; readonly key?: string };
}

/** Format 1 knew a check by its command and exit code alone, and a run had one test command. */
export function upgradeChecks(record: Unchecked): readonly Unchecked[] | undefined {
  if (record.type === 'started') {
    const { command, key } = (record.test as FormerTest | undefined)?.check ?? {};
    const test = { name: 'test', kind: 'test', command, key, dir: '.', source: 'the start of the run', jobs: [] };
    return [record, { type: 'checks-chosen', v: 1, at: record.at, from: '.', checks: command ? [test] : [] }];
  }
  if ((record.type !== 'check' && record.type !== 'checked') || !Array.isArray(record.keys)) return undefined;
  const { typed, ...kept } = record;
  const [name, exit] = [record.keys[0], Number(record.exit)];
  const cutShort = exit === 126 || exit === 127 ? 'not-installed' : 'unfinished';
  const outcome = exit === 0 ? 'passed' : exit < 124 || exit > 192 ? 'failed' : cutShort;
  const tree = (record.mark as { tree?: string } | undefined)?.tree;
  return [{ tail: '', tree, ...kept, type: 'check', name, kind: 'other', command: typed ?? name, outcome }];
}
