import { clip, type Found, parsed, type Runner } from './runner';

type Event = Partial<Record<'Action' | 'Package' | 'ImportPath' | 'Test' | 'Output' | 'FailedBuild', string>>;

const STATUS: Record<string, Found['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };

/** A result's `file` is its package's import path, which the caller turns into a folder. */
export const go: Runner = {
  name: 'go',
  program: ['go', '" test "*'],
  rewrite([, ...args], { files, split, literal, read, cannotNarrow }) {
    const all = ['test', '-json', ...args.filter((arg) => arg !== '-failfast')];
    if (!files) return all;
    const valued =
      /^--?(run|skip|tags|timeout|count|p|parallel|cpu|bench\w*|cover(mode|pkg|profile)|mod|\w+flags|exec|vet|shuffle|o)$/;
    const { options, operands } = split(all.slice(1), valued);
    if (args.some((arg) => /^-(args|C)$/.test(arg))) {
      cannotNarrow();
      return all;
    }
    const module = read('go.mod').match(/^module\s+(\S+)/m)?.[1] ?? '.';
    const patterns = (operands[0] ? operands : ['.']).map((each) =>
      RegExp(`^${literal(each.replace(module, '.').replace(/\/$/, '')).replace('/\\.\\.\\.', '(/.*)?')}$`),
    );
    const own = files.filter((file) => !/\.(?!go$)\w+$/.test(file) || !read(file));
    const folders = own.map((file) => `./${file}`.replace(/\/[^/]*\.go$|\/\.?$/, ''));
    const packages = [...new Set(folders)].filter((folder) => patterns.some((pattern) => pattern.test(folder)));
    const declared = own.map((file) => read(file).match(/(?<=^func )(Test|Example|Fuzz)\w*/gm) ?? []);
    // A file of helpers or of suite methods can bear on any test of its package.
    const tests = declared.every((each) => each[0]) ? declared.flat() : [];
    const whole = !tests[0] || tests.includes('TestMain') || args.some((arg) => /^--?run/.test(arg));
    return packages[0]
      ? ['test', ...options, ...(whole ? [] : [`-run=^(${tests.join('|')})$`]), ...packages]
      : undefined;
  },
  show: (line, args) =>
    args.includes('-json') || !/^{"(Time|ImportPath)":.*}$/.test(line) ? `${line}\n` : (JSON.parse(line).Output ?? ''),
  read(lines) {
    const tests: Found[] = [];
    const open = new Map<string, string>();
    const failedIn = new Set<string>();
    let loose = '';
    for (const line of lines) {
      const event = line[0] === '{' ? parsed<Event>(line) : undefined;
      const { Action = '', Package: file = '', Test: name = '', Output = '' } = event ?? {};
      if (!file) {
        // Before Go 1.24 the compiler's errors are plain lines.
        const unbuilt = line.match(/^FAIL\s+(\S+) \[\w+ failed\]/)?.[1];
        if (unbuilt) tests.push({ file: unbuilt, name: '', status: 'failed', failure: loose, loadError: true });
        loose = clip(loose + (event ? Output : `${line}\n`));
        continue;
      }
      const key = `${file} ${name}`;
      const text = clip((open.get(key) ?? '') + (Output.startsWith('=== ') ? '' : Output));
      const status = STATUS[Action];
      open.set(key, text);
      if (!status) continue;
      open.delete(key);
      if (name) tests.push({ file, name, status, ...(status === 'failed' && { failure: text }) });
      if (name && status === 'failed') failedIn.add(file);
      if (name) continue;
      // A test that was running when its package crashed or timed out gets no result of its own.
      for (const [other, failure] of open)
        if (other.startsWith(key) && open.delete(other) && status === 'failed' && failedIn.add(file))
          tests.push({ file, name: other.slice(key.length), status, failure });
      const loadError = /\[\w+ failed\]/.test(text);
      if (status === 'failed' && !failedIn.has(file))
        tests.push({ file, name, status, failure: (loadError ? loose : '') + text, loadError });
    }
    return { tests, whole: open.size === 0 };
  },
};
