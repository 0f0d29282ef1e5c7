import { readJestReport } from './jest';
import type { Runner } from './runner';

export const vitest: Runner = {
  name: 'vitest',
  script: /\/(\.bin\/vitest|vitest\/vitest\.mjs)$/,
  rewrite(args, { cwd, files, report, split, read }) {
    const valued =
      /^(-[crt]|--(config|root|dir|project|reporter|environment|pool|mode|exclude|shard|retry|bail|workspace|\w+(Timeout|Workers|Pattern)|coverage\.(provider|reporter|include|exclude)))$/;
    const { options, operands } = split(
      args.filter((arg, n) => !/^--bail/.test(arg) && args[n - 1] !== '--bail'),
      valued,
    );
    // Old versions refuse the option, so it is given only where the settings use it.
    const settings = ['vite', 'vitest'].flatMap((name) =>
      ['js', 'mjs', 'ts', 'mts'].map((end) => read(`${name}.config.${end}`)),
    );
    if (/\bbail\b/.test(settings.join())) options.push('--bail=0');
    const command = operands.splice(0, /^(run|watch|dev|related|bench|list|init)$/.test(operands[0] ?? '') ? 1 : 0);
    if (/bench|list|init|related/.test(command.join()) || args.some((arg) => /^--outputFile/.test(arg))) return args;
    const shown = args.some((arg) => /^--reporter/.test(arg)) ? [] : ['--reporter=default'];
    const asked = [...shown, '--reporter=json', `--outputFile.json=${report}`];
    if (!files) return [...command, ...operands, ...asked, ...options];
    const wanted = files.filter((file) => !operands[0] || operands.some((each) => `./${file}`.includes(each)));
    // A part of the suite cannot meet a threshold for the whole.
    const rest = options.filter((option) => !/^--(coverage(\.enabled)?|passWithNoTests)(=|$)/.test(option));
    const paths = wanted.map((file) => `${cwd}/${file}`);
    return wanted[0]
      ? [...command, ...paths, ...asked, '--passWithNoTests', '--coverage.enabled=false', ...rest]
      : undefined;
  },
  isOneValue: true,
  read: readJestReport,
};
