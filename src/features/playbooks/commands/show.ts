import { findingLine } from '../../../lib/problem/finding';
import type { Command } from '../../../system/cli/command';
import { allNames, entryText, indexText, withIncludes } from '../show';

export const show: Command = {
  name: 'show',
  effect: 'reads',
  usage: '[NAME…]',
  summary:
    'Print a skill, playbook or principle, and record that it was read. `skills`, `playbooks` and `principles` are indexes.',
  run({ args, runtime, workspace }) {
    const catalog = workspace.facts().probe.catalog();
    const indexes = args.length === 0 ? [allNames(catalog)] : args.flatMap((name) => indexText(catalog, name) ?? []);
    const entries = [
      ...new Set(args.flatMap((name) => (indexText(catalog, name) === undefined ? withIncludes(catalog, name) : []))),
    ];
    if (indexes.length > 0) for (const fault of catalog.faults) runtime.err(`${findingLine(fault.path, fault)}\n`);
    workspace.recordInSession(entries.map(({ name }) => ({ type: 'read', name })));
    const text = [...indexes, ...entries.map(entryText)].join('\n\n');
    const [first] = entries;
    return {
      json: { name: first?.name, kind: first?.kind, description: first?.front.description, steps: first?.steps, text },
      text,
    };
  },
};
