import runValidators from 'validators:../../core/ledger/run-records@coreRecords';
import sessionValidators from 'validators:../../core/ledger/session-records@coreSessionRecords';
import { joinFormats } from '../../core/ledger/format';
import type { Rules } from '../../core/rules';

const formatsOf = (features: readonly Rules[]) => ({
  run: joinFormats([{ validators: runValidators }, ...features.flatMap(({ records }) => records?.run ?? [])]),
  session: joinFormats([
    { validators: sessionValidators },
    ...features.flatMap(({ records }) => records?.session ?? []),
  ]),
});

/** One for the whole process, because what has been read of a ledger is kept between events. */
export const formats = formatsOf([]);

export function registerRecords(features: readonly Rules[]): void {
  Object.assign(formats, formatsOf(features));
}
