import type { RecordFormat } from '../../core/ledger/format';
import { SESSION_CALL } from './outside-run';

const NO_CODE = { tree: '', head: '' };
const REPORTED_VERDICT = { type: 'verdict', step: '', review: 'final', source: 'reported', by: '', ...NO_CODE };

/** Format 1 had records of their own for calls to verifiers and to the owners of units. */
export const upgradeRunCall: NonNullable<RecordFormat['upgrade']> = ({ resumes, path, ...record }) => {
  switch (record.type) {
    case 'errand':
      return [{ ...record, type: 'dispatched', agent: resumes, model: '', prompt: '', tree: '' }];
    case 'errand-linked':
      return [{ ...record, type: 'linked' }];
    case 'errand-answered':
      return [{ ...record, type: 'reported', ...NO_CODE }];
    case 'errand-active':
      return [{ ...record, type: 'owner-active' }];
    case 'verifier-reported':
      return [{ ...record, ...REPORTED_VERDICT, subject: path }];
    default:
      return undefined;
  }
};

/** And for a reviewer outside a run, which was recorded a second time once the host had named it. */
export const upgradeSessionCall: NonNullable<RecordFormat['upgrade']> = ({ root, mark, paths, ...record }) => {
  if (record.type !== 'briefed') return undefined;
  if (record.agent) return [{ ...record, type: 'linked' }];
  return [{ ...record, ...SESSION_CALL, model: '', covers: { root, mark, paths } }];
};
