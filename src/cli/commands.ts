import type { Command } from './command';
import { cleanup } from './commands/cleanup';
import { compile } from './commands/compile';
import { config } from './commands/config';
import { approve, grant, waive } from './commands/consent';
import { contract } from './commands/contract';
import { decide } from './commands/decide';
import { doctor } from './commands/doctor';
import { done, skip } from './commands/done';
import { evaluate } from './commands/eval';
import { finish } from './commands/finish';
import { freeze } from './commands/freeze';
import { guard } from './commands/guard';
import { install, uninstall } from './commands/install';
import { lanes } from './commands/lanes';
import { abandon, pause, resume } from './commands/lifecycle';
import { lint } from './commands/lint';
import { metric } from './commands/metric';
import { next, status } from './commands/next';
import { park } from './commands/park';
import { plan } from './commands/plan';
import { pr } from './commands/pr';
import { report } from './commands/report';
import { review } from './commands/review';
import { round } from './commands/round';
import { route } from './commands/route';
import { show } from './commands/show';
import { start } from './commands/start';
import { unit } from './commands/unit';
import { verdict } from './commands/verdict';
import { verify } from './commands/verify';
import { worktree } from './commands/worktree';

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
