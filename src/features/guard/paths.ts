import { basename, dirname, join } from 'node:path';
import { isLockfile, looksSecret } from '../../lib/file-kinds';
import { compact } from '../../lib/list';
import { THROWAWAY } from '../../lib/shell/wrappers';
import { pathWithin } from '../../lib/text/paths';
import type { Call, Disk } from './call';

/** Tools make these, and nobody keeps work in them. */
const GENERATED =
  /(^|\/)(node_modules|bower_components|__pycache__|DerivedData|htmlcov|_cacache|_npx|[^/]{0,99}\.egg-info|\.(next|nuxt|turbo|svelte-kit|angular|astro|vite|expo|docusaurus|dart_tool|nyc_output|tox|nox|venv|eggs|cache|\w{1,20}[-_]cache|eslintcache))(\/|$)/;
/** Usually output, but some projects keep source under these names. */
const OUTPUT =
  /(^|\/)[._]?(dist(-\w+)?|build|out|output|target|obj|coverage|venv|Pods|gradle|terraform|serverless|site|cache|logs?|te?mp([-_.][^/]*)?|test-(results|output)|playwright-report|storybook-static|cmake-build-[^/]*)\*?(\/|$)/;
/** Output when git ignores it, and source when it does not. */
const IGNORED_OUTPUT =
  /^(.*\/)?[._]*(gen|generated|codegen|bin|lib|es|esm|cjs|umd|types|vendor|deps|packages|public|static(files)?|release|debug|artifacts|bundle|wheels|pkg|yarn|pnpm-store|vercel|netlify|wrangler)_*(?=\/)/i;
const COMPILED =
  /\.(exe|dll|so|dylib|a|jar|war|whl|wasm|map|d\.ts|min\.\w+|(gen|generated|g|pb)\.\w+|out|aux)$|(^|\/)tags$/;
const BUILD_FILES = '*package.json *tsconfig*.json *Makefile *[jJ]ustfile *.config.* *.toml *.gradle*'.split(' ');
const RECORD = /(^|\/)(\.pawl\/(runs|sessions)|\.git\/pawl)(\/|$)/;
const LITTER =
  /(\.(log|te?mp|bak|orig|rej|sw[op]|py[co]|o|obj|class|pid|tsbuildinfo|cpuprofile|prof|lcov|tgz)|~|\.DS_Store|Thumbs\.db|nohup\.out|\.coverage|index\.lock)$/;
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

const isTracked = (inner: string, disk: Disk): boolean => Boolean(disk.git(disk.root, ['ls-files', '--', inner]));

/** Git is asked with a trailing slash too, because a pattern such as `cache/` matches only folders. */
const isIgnored = (inner: string, disk: Disk): boolean =>
  disk.git(disk.root, ['check-ignore', '--', inner, `${inner}/`]) !== undefined && !isTracked(inner, disk);

function isOutput(inner: string, path: string, disk: Disk): boolean {
  if (!OUTPUT.test(inner)) return false;
  const absent = !GLOB.test(inner) && !disk.exists(path);
  return absent || !disk.git(disk.root, ['ls-files', '--', inner, `${inner}/*`]);
}

/** Whether the project's own build names this as something that it writes or cleans. */
function isBuilt(inner: string, disk: Disk): boolean {
  const name = (inner.split('/').findLast((part) => !GLOB.test(part)) ?? '').replace(/[^\w-]/g, '.');
  const pattern = `(out(put)?(dir|file|path)?|dest|distdir|rm -r?f|rimraf| -[od])[^[:alnum:]]{1,9}([^ ]*/)?${name}([^[:alnum:]_.-]|$)`;
  return name !== '' && disk.git(disk.root, ['grep', '-qiE', '-e', pattern, '--', ...BUILD_FILES]) !== undefined;
}

/** The files there that are older than the session, and that no tool is known to make again. */
function ownFiles(path: string, disk: Disk): string[] {
  const skip = (each: string): boolean =>
    isLitter(pathWithin(disk.root, each) ?? '') || disk.exists(`${each}/pyvenv.cfg`);
  return disk.filesIn(path, skip).filter((file) => !disk.isNew(file));
}

function isRebuildable(file: string, disk: Disk): boolean {
  const inner = pathWithin(disk.root, file) ?? '';
  const folder = IGNORED_OUTPUT.exec(inner)?.[0];
  const hasSource =
    /\.(js|css)$/.test(file) && ['ts', 'tsx', 'scss'].some((end) => disk.exists(file.replace(/\w+$/, end)));
  if (/(^|\/)uploads\//.test(inner)) return false;
  if (COMPILED.test(inner) || OUTPUT.test(inner) || hasSource) return true;
  return (!!folder && isIgnored(folder, disk)) || disk.isProgram(file);
}

/** Git has no copy of what it ignores, so that may go only if it can be made again. */
const ignoredLoss = (inner: string, path: string, disk: Disk): string | undefined =>
  ownFiles(path, disk).every((file) => isRebuildable(file, disk)) || isBuilt(inner, disk)
    ? undefined
    : 'which git ignores and could not bring back';

function fileLoss(inner: string, path: string, disk: Disk): string | undefined {
  const files = disk.matching(path);
  if (isLockfile(inner) || /\w\.lock$/.test(inner) || (!GLOB.test(inner) && files.length === 0)) return undefined;
  const status = disk.git(disk.root, ['status', '--porcelain', '--ignored=matching', '--', inner])?.split('\n');
  const changed = status?.filter((line) => /^[^!]/.test(line));
  const isOwn = files.length > 0 && files.every(disk.isNew) && (changed ?? []).every((line) => line.startsWith('??'));
  if (isOwn) return undefined;
  if (changed?.length !== 0) return changed ? 'which holds uncommitted work' : 'which git could not bring back';
  // Git lists an ignored folder in place of its files, and puts a name with a space in quotes.
  const ignored = (status ?? []).flatMap((line) => /^!! "?(.*?)\/?"?$/.exec(line)?.[1] ?? []);
  const isListed = (file: string): boolean =>
    ignored.some((top) => pathWithin(join(disk.root, top), file) !== undefined);
  return compact(files.filter(isListed).map((file) => ignoredLoss(inner, file, disk)))[0];
}

function projectLoss(inner: string, path: string, whole: boolean, disk: Disk): string | undefined {
  if (/^\.?\*?$/.test(inner)) return 'which is the whole project';
  if (isLitter(inner) || isOutput(inner, path, disk)) return undefined;
  if (PRECIOUS.test(inner) || (looksSecret(inner) && disk.exists(path) && !isTracked(inner, disk)))
    return disk.isNew(path) && !whole ? undefined : 'which may be the only copy';
  const isFile = disk.exists(path) ? !disk.exists(`${path}/.`) : /\w\.\w+$/.test(basename(inner));
  if (!whole || isFile) return fileLoss(inner, path, disk);
  if (isIgnored(inner, disk)) return ignoredLoss(inner, path, disk);
  const isOwn = (disk.isNew(path) || /(^|\/)[._]?scratch\b/.test(inner)) && !isTracked(inner, disk);
  return isOwn && ownFiles(path, disk).length === 0 ? undefined : 'which is not build output';
}

/** A link on the way, or before a trailing slash, is followed, as `rm` follows it. */
function destination(call: Call, word: string): string {
  const { locate, realPath } = call.disk;
  const path = locate(call.folder, word);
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
  if (RECORD.test(inner ?? path)) return loss(inner ?? path, "which is Pawl's record of the work");
  if (UNKNOWN.test(inner ?? path)) {
    const known = (inner ?? '').split(UNKNOWN, 1)[0] ?? '';
    const spare =
      isLitter(word) ||
      /\/(dist|build|coverage|target)(\/\*?)?$/.test(word) ||
      (known.includes('/') && isOutputName(dirname(`${known}x`)));
    const isOneProjectFile = !whole && inner !== undefined && !GLOB.test(word);
    return loss(word, spare || isOneProjectFile ? undefined : 'which could be any path');
  }
  // Outside git, a home folder or the root is no project.
  if (inner !== undefined && pathWithin(disk.root, disk.home) === undefined)
    return loss(inner || '.', projectLoss(inner, path, whole, disk));
  const spare = GENERATED.test(path) || (!whole && disk.isNew(path));
  return loss(path, spare ? undefined : 'which is outside the project');
}

/** Why writing over this file would lose something. Rewriting what the session has already changed is everyday work. */
export function lossUnder(call: Call, path: string): Loss | undefined {
  const { disk } = call;
  const real = disk.realPath(path);
  if (!disk.hasContent(real) || disk.spared.has(path)) return undefined;
  const inner = pathWithin(disk.root, real) ?? real;
  const precious = PRECIOUS.test(inner) || looksSecret(inner) || RECORD.test(inner);
  if (!precious && disk.isEdited(real)) return undefined;
  const loss = lossAt(call, real, false);
  const committed =
    loss && precious && isTracked(inner, disk) && disk.git(disk.root, ['status', '--porcelain', '--', inner]) === '';
  return committed ? undefined : loss;
}
