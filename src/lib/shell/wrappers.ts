import { afterOptions, byProgram, names, valuesAfter } from './options';
import { powerShellAsPosix } from './powershell';
import { MAX_VALUES } from './variables';

/** What a wrapper runs: a command's words, or a line for a shell. */
export interface Inner {
  readonly words?: readonly string[];
  readonly line?: string | undefined;
  readonly remote?: string;
  /** The folder that it runs in. */
  readonly folder?: string | undefined;
}

type Wrapper = (args: readonly string[], input: string | undefined) => Inner[];

/** Stands for the arguments that `xargs` or `find` will supply. */
export const SUPPLIED = '{}';

/** Runs the command that follows its options and `skip` operands of its own. */
const prefix =
  (valued = '', skip = 0): Wrapper =>
  (args) => {
    const rest = afterOptions(args, names(valued)).slice(skip);
    return [{ words: skip > 0 ? afterOptions(rest, names(valued)) : rest }];
  };

/** The same, after a subcommand such as `exec`. */
const after =
  (verbs: string, valued = '', inner = prefix(valued)): Wrapper =>
  (args, input) => {
    const [verb = '', ...rest] = afterOptions(args, names(valued));
    return names(verbs).has(verb) ? inner(rest, input) : [];
  };

const joined =
  (wrapper: Wrapper): Wrapper =>
  (args, input) =>
    wrapper(args, input).map(({ words = [] }) => ({ line: words.join(' ') }));

const scriptOption =
  (options: string): Wrapper =>
  (args) =>
    valuesAfter(args, options).map((line) => ({ line }));

const both =
  (...wrappers: Wrapper[]): Wrapper =>
  (args, input) =>
    wrappers.flatMap((wrapper) => wrapper(args, input));

const afterDashes: Wrapper = (args) => (args.includes('--') ? [{ words: args.slice(args.indexOf('--') + 1) }] : []);

const elsewhere =
  (remote: string, wrapper: Wrapper): Wrapper =>
  (args, input) =>
    wrapper(args, input).map((inner) => ({ ...inner, remote }));

const shell: Wrapper = (args, input) => {
  const rest = afterOptions(args, names('-o -O --rcfile --init-file'));
  const given = (letter: string) =>
    args.slice(0, args.length - rest.length).some((arg) => /^-[a-zA-Z]+$/.test(arg) && arg.includes(letter));
  if (given('n')) return [];
  if (given('c')) return [{ line: rest[0] }];
  return rest.length === 0 || rest[0] === '-' || given('s') ? [{ line: input }] : [{ words: rest }];
};

const ssh: Wrapper = (args, input) => {
  const valued = names('-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w');
  const [remote = '', ...rest] = afterOptions(args, valued);
  const line = afterOptions(rest, valued).join(' ');
  return [{ line: line || input, remote }];
};

const CONTAINER_OPTIONS = `-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net
  --entrypoint --platform -l --label -m --memory --cpus -f --file --project-name --profile --context -H --host --index`;

const container: Wrapper = (args, input) => {
  const valued = names(CONTAINER_OPTIONS);
  const [verb = '', ...rest] = afterOptions(args, valued);
  if (verb === 'compose' || verb === 'container') return container(rest, input);
  const [remote = '', ...words] = afterOptions(rest, valued);
  // A new container's own files go with it, unless some of this machine's are mounted there.
  const throwaway = verb === 'run' && valuesAfter(rest, '-v --volume --mount').length === 0;
  return verb === 'exec' || verb === 'run' ? [{ words, remote: throwaway ? THROWAWAY : remote }] : [];
};
export const THROWAWAY = 'a new container';

const xargs: Wrapper = (args) => {
  const words = afterOptions(args, names('-a -d -E -I -J -L -n -P -s -j --max-args --max-procs --delimiter --jobs'));
  const own = args.slice(0, args.length - words.length);
  const mark = valuesAfter(own, '-I -J')[0] ?? own.find((arg) => /^-I./.test(arg))?.slice(2);
  const filled = mark ? words.map((word) => word.replaceAll(mark, SUPPLIED)) : words;
  const placed = words.length === 0 || filled.some((word) => word.includes(SUPPLIED));
  return [{ words: placed ? filled : [...filled, SUPPLIED] }];
};

const parallel: Wrapper = (args, input) => {
  const end = args.includes(':::') ? args.indexOf(':::') : args.length;
  const given = args.slice(end + 1);
  return joined(xargs)(args.slice(0, end), input).flatMap(({ line = '' }) =>
    given.length === 0 || given.length > MAX_VALUES
      ? [{ line }]
      : given.map((word) => ({ line: line ? line.replaceAll(SUPPLIED, word) : word })),
  );
};

const find: Wrapper = (args) => {
  const inners: string[][] = [];
  let open: string[] | undefined;
  for (const word of args) {
    if (open && (word === ';' || word === '+')) open = undefined;
    else if (open) open.push(word);
    else if (/^(-exec|-execdir|-ok|-okdir|-x|-X|--exec|--exec-batch)$/.test(word)) {
      open = [];
      inners.push(open);
    }
  }
  return inners.map((words) => ({ words: words.join().includes(SUPPLIED) ? words : [...words, SUPPLIED] }));
};

const env: Wrapper = (args) => {
  const words = afterOptions(args, names('-u --unset -C --chdir -S --split-string'));
  const own = args.slice(0, args.length - words.length);
  const [split] = valuesAfter(own, '-S --split-string');
  const [folder] = valuesAfter(own, '-C --chdir');
  return [split ? { line: [split, ...words].join(' '), folder } : { words, folder }];
};

const git: Wrapper = (args) => {
  const [verb, second, ...rest] = afterOptions(args, names('-C -c'));
  if (verb === 'submodule' && second === 'foreach')
    return [{ line: afterOptions(rest).join(' '), folder: '$submodule' }];
  const alias = valuesAfter(args, '-c')
    .find((pair) => pair.startsWith(`alias.${verb}=`))
    ?.replace(/^[^=]*=/, '');
  if (alias) return [{ line: [alias.startsWith('!') ? alias.slice(1) : `git ${alias}`, second, ...rest].join(' ') }];
  if (verb === 'bisect' && second === 'run') return [{ words: rest }];
  return verb === 'rebase' ? scriptOption('-x --exec')(args, undefined) : [];
};

/** `pawl verify` takes a command's words, or one argument that is a whole line. */
const verify: Wrapper = (args) => {
  const words = afterOptions(args, names('--run'));
  return [words.length === 1 ? { line: words[0] } : { words }];
};

const powerShell: Wrapper = (args, input) => {
  const valued = /^-(ex\w*|ep|wo\w*|wd|wi\w*|w|o\w*|in\w*|conf\w*)$/i;
  const at = args.findIndex((word, n) => !word.startsWith('-') && !valued.test(args[n - 1] ?? ''));
  const [option = '', rest] = [args[at - 1], at < 0 ? [] : args.slice(at)];
  if (/^-f/i.test(option)) return [{ words: rest }];
  const code = /^-e(c|n\w*)?$/i.test(option)
    ? Buffer.from(rest[0] ?? '', 'base64').toString('utf16le')
    : rest.join(' ');
  return [{ line: powerShellAsPosix(code || (input ?? '')) }];
};

/** `cmd` has PowerShell's names for removing, copying and moving, with switches of its own. */
const cmd: Wrapper = (args) => {
  const start = args.findIndex((word) => /^\/{1,2}[ck]$/i.test(word));
  const line = (start < 0 ? [] : args.slice(start + 1))
    .join(' ')
    .replace(/ \/{1,2}([a-z])(?= |$)/gi, (_, letter) => (/s/i.test(letter) ? ' -Recurse' : ' -Force'))
    .replace(/%(\w+)%/g, '$$env:$1');
  return [{ line: powerShellAsPosix(line) }];
};

/** `rtk` shortens a command's output. Most of its subcommands are the programs' own names. */
const rtk: Wrapper = (args) => {
  const [verb = '', ...rest] = afterOptions(args);
  if (!/^(proxy|err|test|summary|run)$/.test(verb)) return [{ words: [verb === 'read' ? 'cat' : verb, ...rest] }];
  return verify(rest, undefined);
};

const NODE_OPTIONS = '-p --package -w --workspace --filter -F -C --dir --prefix --cwd -c --call';
const PYTHON_OPTIONS = '--with --from --python -p --project --directory --env-file --extra --group -n --name';

/** An interpreter runs the script or module that it is given, unless its code is in the line itself. */
const interpreter: Wrapper = (args, input) =>
  /^(-[ceEpr]|--eval|--print|--check|--test|-)$/.test(args.find((arg) => !/^-(u|B|I|-[\w-]+=.*)$/.test(arg)) ?? '-')
    ? []
    : prefix('--require --import --loader -W -X')(args, input);

const WRAPPERS = byProgram<Wrapper>({
  'sh bash zsh dash ksh ash fish': shell,
  'sudo doas': prefix('-u --user -g --group -h --host -p -C -D -R -T -U -r -t'),
  'su runuser script': both(scriptOption('-c --command'), afterDashes),
  'builtin nohup setsid unbuffer chronic caffeinate busybox noglob torsocks proxychains corepack cross-env source .':
    prefix(),
  command: (args, input) => (/^-\w*[vV]/.test(args[0] ?? '') ? [] : prefix()(args, input)),
  'exec time nice ionice stdbuf strace ltrace xvfb-run': prefix('-a -f -o -n -c -i -e -s --adjustment'),
  'timeout gtimeout': prefix('-s --signal -k --kill-after', 1),
  'taskset chroot gosu su-exec chrt': prefix('', 1),
  flock: both(prefix('-w -E -c', 1), scriptOption('-c --command')),
  sshpass: prefix('-p -f -d -P'),
  env,
  eval: (args) => [{ line: args.join(' ') }],
  trap: (args) => [{ line: afterOptions(args)[0] }],
  watch: joined(prefix('-n --interval')),
  concurrently: (args) => afterOptions(args, names('-n --names -c')).map((line) => ({ line })),
  tmux: (args) =>
    /^(send|new)/.test(args[0] ?? '') ? args.filter((arg) => arg.includes(' ')).map((line) => ({ line })) : [],
  'nix-shell': scriptOption('--run --command'),
  'pwsh powershell': powerShell,
  cmd,
  rtk,
  hyperfine: (args) => args.filter((arg) => arg.includes(' ')).map((line) => ({ line })),
  xargs,
  parallel,
  'find fd fdfind': find,
  git,
  pawl: after('verify', '', verify),
  'npx bunx pnpx': both(prefix(NODE_OPTIONS), scriptOption('--call')),
  'npm pnpm yarn bun': after('exec dlx x', NODE_OPTIONS),
  uvx: prefix(PYTHON_OPTIONS),
  'uv poetry pipenv pipx pdm hatch rye pixi conda mamba micromamba': after('run', PYTHON_OPTIONS),
  'bundle rbenv pyenv asdf composer': after('exec'),
  direnv: after('exec', '', prefix('', 1)),
  'dotenv dotenvx doppler op aws-vault chamber infisical mise nix lerna': both(afterDashes, scriptOption('--command')),
  railway: after('run', '-s --service -e --environment'),
  'node tsx ts-node python ruby php perl': interpreter,
  ssh,
  'docker podman nerdctl docker-compose podman-compose': container,
  'kubectl oc': elsewhere('the cluster', afterDashes),
  heroku: elsewhere('heroku', joined(after('run', '-a --app -r --remote'))),
  'fly flyctl gcloud vagrant': elsewhere('the server', scriptOption('-C -c --command')),
  ansible: elsewhere('the servers', scriptOption('-a --args')),
});

export function wrapperFor(program: string): Wrapper | undefined {
  // Git keeps each subcommand as a program too.
  if (/^git-[a-z-]+$/.test(program)) return (args) => [{ words: ['git', program.slice(4), ...args] }];
  return WRAPPERS.get(program.replace(/^python[\d.]+$/, 'python'));
}
