// The dependency rule of docs/architecture.md. `node scripts/layers.cjs` prints what breaks it.
const { readdirSync, readFileSync } = require('node:fs');
const { join, posix } = require('node:path');

const LAYERS = ['lib', 'core', 'system', 'features', 'hosts', 'app'];

/** The features that each may import. The list has no cycle. */
const MAY_IMPORT = {
  checks: ['changes'],
  consent: ['unattended'],
  drive: ['changes', 'checks', 'reviews', 'unattended', 'worktrees'],
  eval: ['playbooks'],
  guard: ['checks', 'unattended'],
  plans: ['checks', 'playbooks', 'task-plans'],
  proof: ['checks'],
  'pull-requests': ['reviews', 'unattended'],
  report: ['proof', 'pull-requests', 'reviews', 'unattended'],
  view: ['report'],
  reviews: ['changes', 'checks', 'plans', 'proof'],
  routing: ['playbooks'],
  runs: ['changes', 'checks', 'consent', 'worktrees'],
  'second-opinion': ['changes', 'drive', 'reviews'],
  'stop-check': ['changes', 'checks', 'reviews'],
  'task-plans': ['checks'],
  unattended: ['checks'],
  units: ['pull-requests', 'reviews', 'worktrees'],
  worktrees: ['changes', 'checks', 'proof', 'pull-requests', 'reviews'],
};

/** Node's modules that compute and do nothing else. */
const PURE_BUILT_IN = /^node:(path|crypto|util)$/;
const IMPURE_LIBRARY = /^(fs-extra|cross-spawn|tinyglobby|undici|@anthropic-ai\/sdk)/;
const WORLD =
  /\bprocess\.(env|cwd|argv|platform|std|pid|exit)|\bDate\.now\b|new Date\(\)|\bMath\.random\b|\brequire\(|\bfetch\(/;

const isPure = (file) =>
  /^(lib|core)\//.test(file) || (/^features\//.test(file) && !/\/(io|commands)\/|\/feature\.ts$/.test(file));

function importsOf(file, text) {
  return [...text.matchAll(/^(?:import|export) (type )?[^;=]*?from '(?:validators:)?(.+?)(?:@\w+)?';/gm)].map(
    ([, type, path]) => ({
      typeOnly: Boolean(type),
      target: path.startsWith('.') ? `${posix.join(posix.dirname(file), path)}.ts` : path,
    }),
  );
}

function faultOf(file, { target, typeOnly }, hosts) {
  const [[layer, folder], [toLayer, toFolder]] = [file.split('/'), target.split('/')];
  if (!target.endsWith('.ts')) {
    const impure = target.startsWith('node:') ? !PURE_BUILT_IN.test(target) : IMPURE_LIBRARY.test(target);
    return isPure(file) && impure && !typeOnly && 'is pure, and imports';
  }
  if (LAYERS.indexOf(toLayer) > LAYERS.indexOf(layer)) return 'imports from a later layer:';
  // Every pure file is held to this, so no chain of imports can lead out.
  if (isPure(file) && !isPure(target) && !typeOnly) return 'is pure, and imports';
  if (layer !== toLayer || folder === toFolder) return false;
  if (layer === 'hosts') return hosts.includes(toFolder) && 'imports a host:';
  return (
    layer === 'features' && !MAY_IMPORT[folder]?.includes(toFolder) && 'imports a feature that is not on its list:'
  );
}

function cycleIn(graph, path = []) {
  for (const next of path.length > 0 ? (graph[path.at(-1)] ?? []) : Object.keys(graph)) {
    const cycle = path.includes(next) ? [...path, next] : cycleIn(graph, [...path, next]);
    if (cycle) return cycle;
  }
  return undefined;
}

/** `sources` maps each path under `src/` to its text. */
function violations(sources, mayImport = MAY_IMPORT) {
  const hosts = [...sources.keys()].flatMap((file) => file.match(/^hosts\/([^/]+)\/adapter\.ts$/)?.[1] ?? []);
  const naming = new RegExp(`[=!]== '(${hosts.join('|')})'`);
  const cycle = cycleIn(mayImport);
  return [...sources]
    .flatMap(([file, text]) => {
      const code = text.replace(/^\s*(\/\/|\/?\*).*/gm, '');
      return [
        ...importsOf(file, text).flatMap((each) => {
          const fault = faultOf(file, each, hosts);
          return fault ? [`${file} ${fault} ${each.target}`] : [];
        }),
        ...(isPure(file) && WORLD.test(code) ? [`${file} is pure, and uses ${code.match(WORLD)[0]}`] : []),
        ...(!file.startsWith('hosts/') && naming.test(code) ? [`${file} branches on a host's name`] : []),
      ];
    })
    .concat(cycle ? [`The features' list has a cycle: ${cycle.join(' > ')}`] : []);
}

function readSources(root = join(__dirname, '../src')) {
  const files = readdirSync(root, { recursive: true }).filter((file) => /(?<!\.d)\.ts$/.test(file));
  return new Map(files.map((file) => [file.replaceAll('\\', '/'), readFileSync(join(root, file), 'utf8')]));
}

module.exports = { readSources, violations };

if (require.main === module) {
  const found = violations(readSources());
  for (const line of found) console.log(line);
  process.exitCode = found.length > 0 ? 1 : 0;
}
