import type { Feature } from '../../system/feature';
import { compile } from './compile';
import { doctor } from './doctor';
import { install, uninstall } from './install';

/** It needs the list of hosts, which nothing under `features/` may import. */
export const setUpFeature: Feature = {
  name: 'set-up',
  commands: [compile, doctor, install, uninstall],
};
