import { unique } from '../../../lib/list';
import { findingLine } from '../../../lib/problem';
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
    const named = args.filter((name) => indexText(catalog, name) === undefined);
    const entries = unique(named.flatMap((name) => withIncludes(catalog, name)));
    if (indexes.length > 0) for (const fault of catalog.faults) runtime.err(`${findingLine(fault.path, fault)}\n`);
    workspace.recordInSession(entries.map(({ name }) => ({ type: 'read', name })));
    const text = [...indexes, ...entries.map(entryText)].join('\n\n');
    const { name, kind, front, steps } = entries[0] ?? {};
    return { json: { name, kind, description: front?.description, steps, text }, text };
  },
};
