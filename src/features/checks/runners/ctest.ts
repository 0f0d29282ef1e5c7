import { clip, type Found, plain, type Runner } from './runner';

/** Reads the output, because `make test` starts ctest by its full path, where no report can be asked for. */
export const ctest: Runner = {
  name: 'ctest',
  program: ['ctest', '*'],
  rewrite(args, { files, cannotNarrow }) {
    if (files) cannotNarrow();
    return args.filter((arg) => !/^(-Q|--quiet|--progress|--stop-on-failure)$/.test(arg));
  },
  show: (line) => `${line}\n`,
  read(lines) {
    const tests: Found[] = [];
    let [whole, failing] = [true, undefined as Found | undefined];
    for (const raw of lines) {
      const line = plain(raw);
      const [, name, said = ''] =
        line.match(/^\s*\d+\/\d+ Test +#\d+: (.+?) \.*\s*(Passed|\*\*\*.*?|Sub.*?) +[\d.]+ sec$/) ?? [];
      if (name) {
        const status = said === 'Passed' ? 'passed' : /Skipped|Disabled/.test(said) ? 'skipped' : 'failed';
        failing = { file: '', name, status, failure: `${said.replace('***', '')}\n`, loadError: /Not Run/.test(said) };
        tests.push(failing);
      } else if (/^\s+Start +\d+: |^\d+% tests passed/.test(line)) [whole, failing] = [/^\d/.test(line), undefined];
      else if (failing?.status === 'failed') failing.failure = clip(`${failing.failure}${line}\n`);
    }
    return { tests, whole };
  },
};
