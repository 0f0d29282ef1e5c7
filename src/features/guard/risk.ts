import type { Action } from '../../core/run/actions';
import { entriesOf, type Run } from '../../core/run/fold';
import { matchesAny } from '../../lib/text/paths';
import { approvedPermissions } from '../unattended/contract';

/** A safer way for each thing that the guard asks about. */
const SAFER: Readonly<Record<Action, string>> = {
  'force-push': 'push a new commit, or push to a new branch',
  discard: 'keep a copy first, with `git stash -u` or a branch',
  delete: 'move it aside, or `git rm` what is committed',
  drop: 'take a backup first, or use a throwaway database',
  destroy: 'list what would go, or use a dry run',
  deploy: 'show a plan or a dry run first',
  publish: 'use a dry run, or build the package locally',
  message: 'write a draft to a file for the user',
  merge: 'leave it for the user to merge',
  'skip-hooks': 'fix what the hook reports',
  run: 'write it out plainly, or save it and read it first',
};

export interface Risk {
  readonly action: Action;
  /** What a permission has to name. */
  readonly target: string;
  /** Other names that a permission may use for it. */
  readonly aliases: readonly string[];
  /** What the command does, to follow "It". */
  readonly does: string;
  /** The command, on one line. */
  readonly command: string;
}

export const explain = (risks: readonly Risk[]): string =>
  [...new Set(risks.map(({ command, does, action }) => `\`${command}\` ${does}. Safer: ${SAFER[action]}.`))]
    .slice(0, 3)
    .join('\n');

function covers(permission: { action: string; target: string }, { action, target, aliases }: Risk): boolean {
  if (permission.action.toLowerCase() !== action) return false;
  // A typed grant keeps its quotes.
  const named = permission.target.replace(/^(["'`])(.*)\1$/, '$2');
  if ([target, ...aliases].includes(named) || named === '*') return true;
  if (/[$`]/.test(target)) return false;
  const folder = action === 'delete' && `${target}/`.startsWith(`${named.replace(/^\.\/|\/$/g, '')}/`);
  return folder || (named.includes('*') && matchesAny([named])(target));
}

/** How the user permitted this, if they did. */
export function permissionFor(run: Run, risk: Risk): 'grant' | 'contract' | undefined {
  if (entriesOf(run, 'granted').some((grant) => covers(grant, risk))) return 'grant';
  return approvedPermissions(run).some((permission) => covers(permission, risk)) ? 'contract' : undefined;
}
