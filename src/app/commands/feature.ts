import validators from 'validators:./records@setUpSessionRecords';
import type { Feature } from '../../system/feature';
import { noteHook } from '../hook/hooks-heard';
import { compile } from './compile';
import { doctor } from './doctor';
import { install, uninstall } from './install';

/** It needs the list of hosts, which nothing under `features/` may import. */
export const setUpFeature: Feature = {
  name: 'set-up',
  records: { session: { validators, optional: ['fired'] } },
  reactions: [noteHook],
  commands: [compile, doctor, install, uninstall],
};
