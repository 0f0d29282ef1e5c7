import { at, type Describers, short } from '../../core/report/group';

export const describe: Describers = {
  started: ({ source, goal, base }) => [`Started ${source.name}`, goal, at(base), 'open'],
  amended: ({ steps }) => ['Amended the steps', 'Their file changed', '', `${steps.length} steps`],
  grown: ({ source, goal }) => [`Grew into ${source.name}`, goal, '', 'open'],
  bound: ({ host }) => ['Resumed', '', host, 'open'],
  moved: ({ root, branch }) => ['Moved the run', '', branch ?? root, ''],
  paused: ({ note }) => ['Paused', note, '', 'paused'],
  closed: ({ how, mark }) => ['Closed the step', '', at(mark), how === 'held' ? 'done' : how],
  reopened: () => ['Opened the step again', '', '', 'open'],
  ended: ({ state, reason, tree }) => ['Ended', reason, tree && `tree ${short(tree)}`, state],
  finished: ({ choice, detail }) => ['Finished the branch', '', detail, choice],
  joined: ({ merged }) => ['Joined its lane', '', '', merged ? 'merged' : 'not merged'],
  noted: ({ text }) => [text, '', '', 'noted'],
  named: ({ path }) => ['Saved a file', '', path, 'named'],
  skipped: ({ gates, reason }) => [`Skipped ${gates.join(', ')}`, reason, '', 'skipped'],
  ruling: ({ decision, why, evidence, cost }) => [decision, why, evidence, `ruled; if wrong: ${cost}`],
  parked: ({ question, options, fallback }) => [question, options.join(' / '), '', `parked; default: ${fallback}`],
};
