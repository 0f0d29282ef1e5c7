import { clip, type Found, plain, type Runner } from './runner';

/** Stable Rust has no report but its output. A name starts with its target, since crates can share test names. */
export const cargo: Runner = {
  name: 'cargo',
  program: ['cargo', '" test "*|" +"*" test "*'],
  rewrite(args, { files, split, read, cannotNarrow }) {
    const at = args.includes('--') ? args.indexOf('--') : args.length;
    const loud = (list: string[]) => list.filter((arg) => !/^(-q|--quiet|--no-fail-fast)$/.test(arg));
    const [own, passed] = [[...loud(args.slice(0, at)), '--no-fail-fast'], loud(args.slice(at + 1))];
    const all = [...own, '--', ...passed];
    if (!files) return all;
    const sources = files.filter((file) => file.endsWith('.rs')).map(read);
    const declared = sources.map((text) =>
      [...text.matchAll(/#\[[\w:]*test\b[^{;]*?\bfn (\w+)/g)].map(([, name = '']) => name),
    );
    // Tests that a macro makes have no name to look for.
    const hidden = declared.some((each) => !each[0]) || sources.some((text) => /^\w+!|macro_rules!/m.test(text));
    const filters = hidden ? [] : declared.flat();
    if (!sources[0]) return undefined;
    const valued =
      /^(-[pjF]|--(package|features|exclude|target(-dir)?|profile|manifest-path|jobs|test|bin|color|test-threads|skip))$/;
    const filtered = split([...own, ...passed], valued).operands.some((word) => !/^(test$|\+)/.test(word));
    if (filters[0] && !filtered) return [...all, ...filters];
    cannotNarrow();
    return all;
  },
  show: (line) => `${line}\n`,
  read(lines) {
    const tests: Found[] = [];
    const byName = new Map<string, Found>();
    let [target, open, text, waiting] = ['', false, '', ''];
    let failing: Found | undefined;
    for (const raw of lines) {
      const line = plain(raw);
      const binary = line.match(/^\s+(?:Running .*[/\\]([\w-]+)-[0-9a-f]{16}(?:\.exe)?\)?$|(Doc)-tests )/);
      // With --nocapture a test's own output comes between its name and its result.
      const [, named, said] = line.match(/^test (.+?)(?: - should panic)? \.\.\. (.*)/) ?? [];
      waiting = named ?? waiting;
      const result = waiting && (said ?? line).match(/^(ok$|FAILED$|ignored\b)/)?.[1];
      const heading = line.match(/^---- (.+) stdout ----$/)?.[1];
      if (binary) target = binary[1] ?? 'doc';
      else if (/^running \d+ tests?$/.test(line)) [open, text] = [true, ''];
      else if (line.startsWith('test result: ')) [open, failing] = [false, undefined];
      else if (result) {
        const status = result === 'ok' ? 'passed' : result === 'FAILED' ? 'failed' : 'skipped';
        const test: Found = { file: '', name: `${target} ${waiting.replace(/ \(line \d+\)/, '')}`, status };
        if (tests.push(test) && status === 'failed') byName.set(waiting, test);
        waiting = '';
      } else if (heading || line === 'failures:') failing = byName.get(heading ?? '');
      else if (failing) failing.failure = clip(`${failing.failure ?? ''}${line}\n`);
      else if (!/^\s+(Compiling|Finished) /.test(line)) text = clip(`${text}${line}\n`);
      const unbuilt = line.match(/^error: could not compile `(.+?)`/)?.[1];
      if (unbuilt || (open && /^error: test failed/.test(line))) {
        tests.push({ file: '', name: unbuilt ?? target, status: 'failed', failure: text, loadError: !!unbuilt });
        open = false;
      }
    }
    return { tests, whole: !open };
  },
};
