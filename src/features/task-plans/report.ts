import type { Describers } from '../../core/report/group';

export const describe: Describers = {
  'command-failed': ({ command, error, attempt, exit }) => [
    `Ran ${command}`,
    error,
    `attempt ${attempt}`,
    `exit ${exit}`,
  ],
};
