import validators from 'validators:./records@setUpSessionRecords';
import type { Feature } from '../../system/feature';
import { compile } from './compile';
import { doctor } from './doctor';
import { noteHook } from './hooks-heard';
import { install, uninstall } from './install';

/** It needs the list of hosts, which nothing under `features/` may import. */
export const setUpFeature: Feature = {
  name: 'set-up',
  records: { session: { validators, optional: ['fired'] } },
  reactions: [noteHook],
  commands: [compile, doctor, install, uninstall],
};
