import type { Check } from '../ledger/parts';
import type { Facts } from '../run/facts';

/** The project's main test check, for what can run only one command. */
export function projectTest(facts: Facts, root: string): { check: Check } | undefined {
  const repo = facts.repoAt(root);
  const key = repo && facts.probe.findChecks(repo, '.', []).find(({ kind }) => kind === 'test')?.key;
  return key ? { check: { command: key, key, expect: 'pass', plain: true } } : undefined;
}
