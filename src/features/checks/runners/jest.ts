import { type Found, parsed, type Report, type Runner } from './runner';

interface FileResult {
  name: string;
  status: string;
  message?: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string; failureMessages?: string[] | null }[];
}

/** Vitest writes this format too. */
export function readJestReport(lines: Iterable<string>): Report {
  const files = parsed<{ testResults?: FileResult[] }>([...lines].join('\n'))?.testResults;
  const tests = (files ?? []).flatMap(({ name: file, status, message = '', assertionResults }): Found[] => {
    const found = assertionResults.map(
      (test): Found => ({
        file,
        name: [...test.ancestorTitles.filter(Boolean), test.title].join(' > '),
        status: test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped',
        failure: test.failureMessages?.join('\n').replace(/\n\s+at .*(node_modules|node:).*/g, '') ?? '',
      }),
    );
    if (status !== 'failed' || found.some((test) => test.status === 'failed')) return found;
    return [...found, { file, name: '', status, failure: message, loadError: true }];
  });
  return { tests, whole: !!files };
}

export const jest: Runner = {
  name: 'jest',
  script: /\/(\.bin\/jest|jest(-cli)?\/bin\/jest(\.js)?|react-scripts\/scripts\/test\.js)$/,
  rewrite(given, { cwd, files, report, split, literal, cannotNarrow }) {
    const args = given.filter(
      (arg, n) => !/^(--bail(=\d+)?|-b|--json)$/.test(arg) && !/^(--bail|-b) \d+$/.test(`${given[n - 1]} ${arg}`),
    );
    if (args.some((arg) => /^--outputFile/.test(arg))) return given;
    const asked = ['--json', `--outputFile=${report}`, '--bail=0'];
    if (!files) return [...asked, ...args];
    // These take a list, whose end cannot be told from a file pattern.
    if (args.some((arg) => /^--(testPath|projects|selectProjects|roots|findRelated|runTestsBy)/.test(arg))) {
      cannotNarrow();
      return [...asked, ...args];
    }
    const valued = /^(-[ctw]|--(config|env|maxWorkers|rootDir|preset|reporters|shard|test[A-Z]\w+|coverage[A-Z]\w+))$/;
    const { options, operands } = split(args, valued);
    const wanted = files.filter((file) => !operands[0] || operands.some((each) => RegExp(each, 'i').test(`./${file}`)));
    // A worktree inside the checkout has files of the same names.
    const from = cwd.replaceAll('\\', '/');
    const patterns = wanted.map((file) => `${literal(`${from}/${file}`.replace(/.*\/\.\.(?=\/)/, ''))}$`);
    const rest = options.filter((option) => !/^--(coverage|collectCoverage|passWithNoTests)(=|$)/.test(option));
    return wanted[0] ? [...patterns, ...asked, '--passWithNoTests', '--coverage=false', ...rest] : undefined;
  },
  isOneValue: true,
  read: readJestReport,
};
