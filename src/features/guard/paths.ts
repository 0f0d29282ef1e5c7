import { basename, dirname } from 'node:path';
import { THROWAWAY } from '../../lib/shell/wrappers';
import { pathWithin } from '../../lib/text/paths';
import { realPath } from '../../system/git/repo';
import type { Call } from './call';
import type { Disk } from './io/disk';

/** Tools make these, and nobody keeps work in them. */
const GENERATED =
  /(^|\/)(node_modules|bower_components|__pycache__|DerivedData|htmlcov|_cacache|_npx|[^/]{0,99}\.egg-info|\.(next|nuxt|turbo|svelte-kit|angular|astro|vite|expo|docusaurus|dart_tool|nyc_output|tox|nox|venv|eggs|cache|\w{1,20}[-_]cache|eslintcache))(\/|$)/;
/** Usually output, but some projects keep source under these names. */
const OUTPUT =
  /(^|\/)[._]?(dist(-\w+)?|build|out|output|target|obj|coverage|venv|Pods|gradle|terraform|serverless|site|cache|logs?|te?mp([-_.][^/]*)?|scratch|test-(results|output)|playwright-report|storybook-static|cmake-build-[^/]*)\*?(\/|$)/;
const LITTER =
  /(\.(log|te?mp|bak|orig|rej|sw[op]|py[co]|o|obj|class|pid|tsbuildinfo|cpuprofile|prof|lcov|tgz)|~|\.DS_Store|Thumbs\.db|nohup\.out|\.coverage|index\.lock)$/;
const LOCKFILE = /(^|\/)(package-lock\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|[\w.]{1,30}\.lock)$/;
/** Often ignored by git, and the only copy. */
const PRECIOUS =
  /(^|\/)(\.git|\.pawl|\.?worktrees|\.env(\.(?!example|sample)[\w.*]{1,30}|\*)?|(pg)?data|db|uploads|backups?|storage|secrets?)(\/?\*)?$|(^|\/)\.(git|pawl\/runs|worktrees)\/|\.(db|sqlite3?|pem|key|p12|keystore|tfstate)$/i;

const GLOB = /[*?[]/;
const UNKNOWN = /[$`]|\{\}/;

/** Whether a name or pattern can only be that of something generated. */
export const isLitter = (name: string): boolean => GENERATED.test(name) || LITTER.test(name);
export const isOutputName = (name: string): boolean => isLitter(name) || OUTPUT.test(name);

/** A project or home that itself lies in a temporary folder is not scratch, and nor are its neighbours there. */
function isScratch(path: string, { temporary, root, home }: Disk): boolean {
  return temporary.some((folder) => {
    const [top = ''] = pathWithin(folder, path)?.split('/') ?? [];
    const holds = (kept: string): boolean => pathWithin(folder, kept)?.split('/')[0] === top;
    return /^[^*?$`]/.test(top) && top !== '.*' && !holds(root) && !holds(home);
  });
}

const isTracked = (inner: string, disk: Disk): boolean => disk.git(disk.root, ['ls-files', '--', inner]) !== '';

/** Git is asked with a trailing slash too, because a pattern such as `cache/` matches only folders. */
const isIgnored = (inner: string, disk: Disk): boolean =>
  disk.git(disk.root, ['check-ignore', '--', inner, `${inner}/`]) !== undefined && !isTracked(inner, disk);

function isOutput(inner: string, path: string, disk: Disk): boolean {
  if (!OUTPUT.test(inner)) return false;
  const absent = !GLOB.test(inner) && !disk.exists(path);
  return absent || !disk.git(disk.root, ['ls-files', '--', inner, `${inner}/*`]);
}

function fileLoss(inner: string, path: string, disk: Disk): string | undefined {
  if (LOCKFILE.test(inner) || (!GLOB.test(inner) && !disk.exists(path))) return undefined;
  const status = disk.git(disk.root, ['status', '--porcelain', '--', inner]);
  if (status === '' || (disk.isNew(path) && (status === undefined || status.startsWith('??')))) return undefined;
  return status === undefined ? 'which git could not bring back' : 'which holds uncommitted work';
}

function projectLoss(inner: string, path: string, whole: boolean, disk: Disk): string | undefined {
  if (/^\.?\*?$/.test(inner)) return 'which is the whole project';
  if (GENERATED.test(inner) || LITTER.test(inner) || isOutput(inner, path, disk)) return undefined;
  if (PRECIOUS.test(inner)) return disk.isNew(path) && !whole ? undefined : 'which may be the only copy';
  if (!whole || (/\w\.\w+$/.test(basename(inner)) && !disk.exists(`${path}/.`))) return fileLoss(inner, path, disk);
  return isIgnored(inner, disk) ? undefined : 'which is not build output';
}

/** A link on the way, or before a trailing slash, is followed, as `rm` follows it. */
function destination(call: Call, word: string): string {
  const path = call.disk.locate(call.folder, word);
  return word.endsWith('/') ? realPath(path) : `${realPath(dirname(path)).replace(/\/$/, '')}/${basename(path)}`;
}

export interface Loss {
  /** From the top of the project, if it lies inside. */
  readonly path: string;
  readonly why: string;
}

const MAX_PATH_CHARS = 1024;

/** Why removing this would lose something, or undefined if it would not. `whole`: folders go with all they hold. */
export function lossAt(call: Call, word: string, whole: boolean): Loss | undefined {
  const { disk, remote } = call;
  const loss = (path: string, why: string | undefined): Loss | undefined => (why ? { path, why } : undefined);
  if (word === '' || remote === THROWAWAY) return undefined;
  if (word.length > MAX_PATH_CHARS) return loss(word, 'which is too long a path to judge');
  if (remote) {
    const spare =
      !word.includes('..') && (isLitter(word) || /^(\/var)?\/tmp\/[^*]|^\/var\/(cache|lib\/apt)\//.test(word));
    return loss(`${remote}:${word}`, spare ? undefined : 'which is on another machine');
  }
  const path = destination(call, word);
  const inner = pathWithin(disk.root, path);
  for (let up = path; up !== dirname(up); up = dirname(up)) if (disk.made.has(up)) return undefined;
  if (inner === undefined && !word.includes('..') && isScratch(path, disk)) return undefined;
  if (UNKNOWN.test(inner ?? path)) {
    const known = (inner ?? '').split(UNKNOWN, 1)[0] ?? '';
    const spare =
      isLitter(word) ||
      /\/(dist|build|coverage|target)(\/\*?)?$/.test(word) ||
      (known.includes('/') && isOutputName(dirname(`${known}x`)));
    return loss(
      word,
      spare || (!whole && inner !== undefined && !GLOB.test(word)) ? undefined : 'which could be any path',
    );
  }
  // Outside git, a home folder or the root is no project.
  if (inner !== undefined && pathWithin(disk.root, disk.home) === undefined)
    return loss(inner || '.', projectLoss(inner, path, whole, disk));
  const spare = GENERATED.test(path) || (!whole && disk.isNew(path));
  return loss(path, spare ? undefined : 'which is outside the project');
}
