import { type Describers, short } from '../../core/report/group';

export const describe: Describers = {
  check: ({ keys, exit, tree }) => [`Ran ${keys[0]}`, '', `tree ${short(tree)}`, `exit ${exit}`],
};
