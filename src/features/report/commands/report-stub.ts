import type { Command } from '../../../system/cli/command';
import { loadBundle } from '../../../system/plugin/load-bundle';

export const report: Command = {
  name: 'report',
  usage: '[--format text|markdown|tsv]',
  summary: "Print what needs the user's attention, then each step of the run with its evidence.",
  options: {
    'format FORMAT': '`text`, `markdown` for a pull request, or `tsv` with one row per decision.',
    'since WHEN': "Add the log since `8h` ago, a date, or the user's previous `prompt`.",
    all: 'Print every item in full, not the latest 20 of each list.',
    list: 'List the runs on record in this repository.',
  },
  run: (call) => loadBundle<typeof import('../../../app/bundles/report')>('report').report(call),
};
