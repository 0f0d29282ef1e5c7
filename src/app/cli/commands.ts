import { verify } from '../../features/checks/commands/verify';
import { approve, grant, waive } from '../../features/consent/commands/consent';
import { evaluate } from '../../features/eval/commands/eval';
import { guard } from '../../features/guard/commands/guard';
import { lint } from '../../features/plans/commands/lint';
import { show } from '../../features/playbooks/commands/show';
import { pr } from '../../features/pull-requests/commands/pr-stub';
import { report } from '../../features/report/commands/report-stub';
import { verdict } from '../../features/reviews/commands/verdict';
import { route } from '../../features/routing/commands/route';
import { decide } from '../../features/runs/commands/decide';
import { done, skip } from '../../features/runs/commands/done';
import { abandon, pause, resume } from '../../features/runs/commands/lifecycle';
import { next, status } from '../../features/runs/commands/next';
import { start } from '../../features/runs/commands/start';
import { review } from '../../features/second-opinion/commands/review-stub';
import { config } from '../../features/settings/commands/config-stub';
import { plan } from '../../features/task-plans/commands/plan';
import { contract } from '../../features/unattended/commands/contract';
import { freeze } from '../../features/unattended/commands/freeze';
import { metric } from '../../features/unattended/commands/metric';
import { park } from '../../features/unattended/commands/park';
import { round } from '../../features/unattended/commands/round';
import { unit } from '../../features/units/commands/unit-stub';
import { cleanup } from '../../features/worktrees/commands/cleanup';
import { finish } from '../../features/worktrees/commands/finish';
import { lanes } from '../../features/worktrees/commands/lanes';
import { worktree } from '../../features/worktrees/commands/worktree';
import type { Command } from '../../system/cli/command';
import { compile } from '../commands/compile';
import { doctor } from '../commands/doctor';
import { install, uninstall } from '../commands/install';

export const commands: readonly Command[] = [
  abandon,
  approve,
  cleanup,
  compile,
  config,
  contract,
  decide,
  doctor,
  done,
  evaluate,
  finish,
  freeze,
  grant,
  guard,
  install,
  lanes,
  lint,
  metric,
  next,
  park,
  pause,
  plan,
  pr,
  report,
  resume,
  review,
  round,
  route,
  show,
  skip,
  start,
  status,
  uninstall,
  unit,
  verdict,
  verify,
  waive,
  worktree,
];
