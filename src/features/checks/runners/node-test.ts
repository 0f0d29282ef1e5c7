import type { TestEvent } from 'node:test/reporters';
import { type Runner, readResultLines } from './runner';

export const nodeTest: Runner = {
  name: 'node:test',
  program: ['node', '*" --test "*'],
  script: /\/(tsx\/dist\/cli\.m?js|\.bin\/tsx)$/,
  rewrite(args, { files, plugin, report, split, literal }) {
    const valued =
      /^(-[rC]|--(import|require|(experimental-)?loader|conditions|env-file|tsconfig|disable-warning|test-(reporter.*|\w+-pattern|concurrency|timeout|shard|isolation|global-setup|coverage-.*)))$/;
    const { options, operands } = split(args, valued);
    const count = (pattern: RegExp) => options.filter((option) => pattern.test(option)).length;
    const asked = [
      ...(count(/^--test-reporter(=|$)/) ? [] : ['--test-reporter=spec']),
      ...(count(/^--test-reporter-destination/) ? [] : ['--test-reporter-destination=stdout']),
      `--test-reporter=${new URL(`file:///${plugin.replace(/^\//, '')}`)}`,
      `--test-reporter-destination=${report}`,
    ];
    if (!files) return [...options, ...asked, ...operands];
    // Node runs any file that it is given, so only those are given that it would have found.
    const glob = (text: string) =>
      literal(text.replace(/^\.(\/|$)|\/$/g, ''))
        .replace(/\\\*\\\*\/|\\\*/g, (stars) => (stars.length > 2 ? '(.*/)?' : '[^/]*'))
        .replace(/\\\{(.*?)\\\}/g, (_, list) => `(${list.replaceAll(',', '|')})`);
    const found = /((^|\/)test\/.*|(^|[/._-])test|(^|\/)test-[^/]*)\.[cm]?[jt]s$/;
    const takes = (file: string, operand: string) =>
      RegExp(`^${glob(operand)}$`).test(file) || (found.test(file) && RegExp(`^${glob(operand)}(/|\\b)`).test(file));
    const wanted = files.filter((file) =>
      operands[0] ? operands.some((each) => takes(file, each)) : found.test(file),
    );
    return wanted[0] ? [...options, ...asked, ...wanted.map((file) => `./${file}`)] : undefined;
  },
  plugin: (load) =>
    async function* (events: AsyncIterable<TestEvent>) {
      const names: string[] = [];
      const printed = new Map<unknown, string>();
      for await (const { type, data } of events) {
        if (type === 'test:stderr')
          printed.set(data.file, ((printed.get(data.file) ?? '') + data.message).slice(-4000));
        if (type === 'test:start') names.splice(data.nesting, names.length, data.name);
        if (type !== 'test:pass' && type !== 'test:fail') continue;
        const error = type === 'test:fail' ? (data.details.error as Error & { failureType?: string }) : undefined;
        const onlyHolds = error ? error.failureType === 'subtestsFailed' : data.details.type === 'suite' && !data.skip;
        if (onlyHolds) continue;
        const file = (data.file ?? '').replace(/^file:.*/, (url) => load('node:url').fileURLToPath(url));
        const isFile = data.nesting === 0 && load('node:path').resolve(data.name) === file;
        // A plain script is a test. A file that declares tests and reports none has left early.
        const declares = isFile && load('node:fs').readFileSync(file, 'utf8').includes('node:test');
        if (declares && !error) continue;
        const failure = isFile ? printed.get(data.file) : error && load('node:util').inspect(error.cause ?? error);
        yield `${JSON.stringify({
          file,
          name: isFile ? '' : [...names.slice(0, data.nesting), data.name].join(' > '),
          status: data.skip || data.todo ? 'skipped' : error ? 'failed' : 'passed',
          failure: failure?.replace(/^\s+at .*node:.*\n/gm, '').slice(0, 8000),
          loadError: (isFile && !/AssertionError/.test(failure ?? '')) || undefined,
        })}\n`;
      }
      yield '"end"\n';
    },
  read: readResultLines,
};
