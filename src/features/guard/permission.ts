import { entriesOf, type Run } from '../../core/run/fold';
import { matchesAny } from '../../lib/text/glob';
import { approvedPermissions } from '../unattended/contract';
import type { Risk } from './actions';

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
