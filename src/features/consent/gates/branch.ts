import { type GateRule, inStep } from '../../../core/run/gate';

/** A plan is built on the main branch only with the user's consent. */
export const branch: GateRule = {
  name: 'branch',
  need(context) {
    const { facts } = context;
    const repo = facts.workRepo();
    const checkout = repo && facts.checkout(repo);
    if (!checkout?.onTrunk || inStep(context, 'approved').length > 0) return undefined;
    const ways = 'Run `pawl worktree` or `git switch -c NAME`; or `pawl approve`, which asks the user.';
    return {
      kind: 'approval',
      user: true,
      missing: [`Working on the main branch (${checkout.branch}) needs the user's consent. ${ways}`],
    };
  },
  onClose({ run, facts }) {
    const repo = facts.workRepo();
    const name = repo && facts.checkout(repo).branch;
    return { records: name && name !== run.branch ? [{ type: 'moved', root: run.root, branch: name }] : [] };
  },
};
