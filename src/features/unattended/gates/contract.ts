import type { GateRule } from '../../../core/run/gate';
import { hasGate } from '../../../core/run/steps';
import { contractOf, permissionText, unapprovedPermissions } from '../contract';

export const contract: GateRule = {
  name: 'contract',
  holds:
    'The terms of an unattended run were set with `pawl contract`. If they ask for permissions and the user is there, ' +
    'the user approved them.',
  need({ run, facts }) {
    if (!contractOf(run)) {
      const until = run.steps.some((each) => hasGate(each, 'condition')) ? '--until "CHECK" ' : '';
      return {
        missing: [`Set the terms: \`pawl contract ${until}--way-out "WHEN TO GIVE UP" [--allow "ACTION TARGET"]\`.`],
      };
    }
    if (unapprovedPermissions(run).length === 0 || !facts.attended()) return undefined;
    const ask =
      'Run `pawl approve`, which asks them; or they can type `/pawl:approve`. To go on without: `pawl contract --allow none`.';
    return { kind: 'approval', user: true, missing: [`The user must approve the contract's permissions. ${ask}`] };
  },
  onClose: ({ run, step }) => ({
    records: unapprovedPermissions(run).map((permission) => ({
      type: 'parked',
      step: step.key,
      question: `May the run ${permissionText(permission)}?`,
      options: [`Allow it: /pawl:grant ${permissionText(permission)}`, 'Go on without'],
      fallback: 'Go on without',
    })),
  }),
};
