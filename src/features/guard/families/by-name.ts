import { afterOptions, names } from '../../../lib/shell/options';
import { TAKES_NAMES } from '../../../lib/shell/unwrap';
import { type Call, type Finding, given } from '../call';

/** A project's own scripts, and tools with no row of their own, are judged by what they are called. */
const MEANINGS: readonly (readonly [RegExp, Finding['action'], string])[] = [
  [
    /^((db|database|data|schema) (drop|reset|wipe|nuke|purge)|(drop|reset|wipe|nuke|purge) ?(\w+ )?(db|database|data|tables)|migrate (reset|fresh))\b/,
    'drop',
    'drop data',
  ],
  [/^(\w+ )?(destroy|teardown|undeploy|nuke)\b/, 'destroy', 'destroy something'],
  [/^(\w+ )?(re)?deploy\b|^(ship|rollout|promote)\b/, 'deploy', 'deploy'],
  [/^(\w+ )?(un)?publish\b|^docker push\b/, 'publish', 'publish'],
  [/^send (\w+ )?(e?mails?|newsletters?|sms|invoices)\b/, 'message', 'send messages'],
];
const REHEARSAL =
  /\b(test|tests|spec|check|lint|validate|verify|dry|plan|diff|status|logs?|help|local|build|prepare|preview|list|notes|config)\b/;

function meaningOf(name: string): Finding[] {
  const words = name
    .toLowerCase()
    .replace(/\.\w+$/, '')
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
  return words.split(' and ').flatMap((part) => {
    const [, action, purpose] = MEANINGS.find(([pattern]) => pattern.test(part)) ?? [];
    return action && !REHEARSAL.test(part) ? [{ action, does: `is named as if to ${purpose}` }] : [];
  });
}

const PACKAGE_MANAGERS = names('npm pnpm yarn bun');
const TASK_RUNNERS = names('make gmake just task rake invoke inv fab mage gulp grunt turbo nx mise composer deno');
const PACKAGE_OPTIONS = names('-w --workspace --filter -F -C --dir --prefix --cwd');

/** The script that a package manager is to run, and its arguments. */
export function packageScript({ program, args }: Call): readonly string[] {
  if (!PACKAGE_MANAGERS.has(program)) return [];
  const all = afterOptions(args, PACKAGE_OPTIONS);
  const words = all[0] === 'workspace' ? all.slice(2) : all;
  if (/^run(-script)?$/.test(words[0] ?? '')) return afterOptions(words.slice(1), PACKAGE_OPTIONS);
  return program === 'npm' ? [] : words;
}

const VERBS = /^(\w+:)?((re|un)?deploy|(un)?publish|destroy|nuke)(:\w+)?$/;

export function byName(call: Call): Finding[] {
  const { program, readings, disk, folder } = call;
  const words = (readings.at(-1) || readings[0] || '').split(' ');
  if (PACKAGE_MANAGERS.has(program)) {
    const [script = ''] = packageScript(call);
    // pnpm's own `deploy` only copies a package into a folder.
    if (program === 'pnpm' && script === 'deploy' && !call.args.includes('run') && given(call, '--filter.*|-F'))
      return [];
    return meaningOf(script.replace(/^release(?=$|:)/, 'publish'));
  }
  if (TASK_RUNNERS.has(program)) {
    if (given(call, '-n|--just-print|--dry(=.*)?|--list|-l|-T|--show|--summary')) return [];
    // These have commands of their own, whose arguments are files and packages.
    const ownCommand =
      /^(deno|composer|mise)$/.test(program) && /^(lint|fmt|test|check|require|add|install|use)$/.test(words[0] ?? '');
    return ownCommand ? [] : words.flatMap(meaningOf);
  }
  if (/\.(sh|bash|py|[cm]?[jt]s|rb|ps1)$/.test(program) || VERBS.test(program)) {
    const own = words.some((word) => REHEARSAL.test(word)) ? [] : meaningOf(program.replace(/^release\./, 'publish.'));
    if (own.length > 0) return own;
  }
  const [first = ''] = call.args;
  const isVerb = !TAKES_NAMES.has(program) && VERBS.test(first) && !disk.exists(disk.locate(folder, first));
  return isVerb ? meaningOf(words.slice(0, 2).join(' ').replace('.', ' ')) : [];
}
