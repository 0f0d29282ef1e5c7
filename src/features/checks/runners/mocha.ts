import { type Runner, readResultLines } from './runner';

interface Test {
  file?: string;
  parent?: { file?: string };
  titlePath(): string[];
}

/** Mocha has room for one reporter and adds named files to its configured ones, so both are done from inside. */
export const mocha: Runner = {
  name: 'mocha',
  script: /\/(\.bin|mocha\/bin)\/_?mocha(\.js)?$/,
  rewrite: (args, { plugin }) => ['--require', plugin, ...args],
  plugin(load) {
    const { env, argv } = load('node:process');
    const { PAWL_REPORT: report, PAWL_FILES: files } = env;
    delete env.PAWL_REPORT;
    if (!report) return {};
    const fs = load('node:fs');
    const loaded = load('node:module').createRequire(fs.realpathSync(argv[1]))('mocha');
    const Mocha = loaded.default ?? loaded;
    const write = (value: unknown) => fs.appendFileSync(report, `${JSON.stringify(value)}\n`);
    const wanted = files && new Set(JSON.parse(fs.readFileSync(files, 'utf8')));
    let loading = '';
    for (const method of ['loadFilesAsync', 'run']) {
      const original = Mocha.prototype[method];
      Mocha.prototype[method] = function (...args: unknown[]) {
        if (wanted) this.files = this.files.filter((file: string) => wanted.has(load('node:path').resolve(file)));
        this.bail(false).suite.on('pre-require', (_: unknown, file: string) => (loading = file));
        const result = original.apply(this, args);
        result?.catch?.((error: Error) => {
          write({ file: loading, name: '', status: 'failed', failure: error.stack, loadError: true });
          write('end');
        });
        return result;
      };
    }
    const { emit } = Mocha.Runner.prototype;
    Mocha.Runner.prototype.emit = function (event: string, test: Test, error?: Error, ...rest: unknown[]) {
      const status = { pass: 'passed', fail: 'failed', pending: 'skipped' }[event];
      const failure = error?.stack?.replace(/\n\s+at .*(node_modules|node:).*/g, '') ?? error?.message;
      if (status)
        write({ file: test.file ?? test.parent?.file ?? '', name: test.titlePath().join(' > '), status, failure });
      if (event === 'end') write('end');
      return emit.call(this, event, test, error, ...rest);
    };
    return {};
  },
  read: readResultLines,
};
