// Turns the source into bundles of modules that are set up when first used. A hook starts a process and needs a small
// part of Pawl, so it should neither read nor set up the rest.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { transform } from 'esbuild';
import { resolveVirtual, VIRTUAL, virtualSource } from './virtual-modules.mjs';

/** Pawl's own readers of plans, manifests and settings, which few events need. */
const PARSER =
  /features\/(plans\/(lint|read)|checks\/(find|runners))\/|lib\/languages\/|^validators:.*\/core\/.*(?<!Records)$/;

export const fileOf = (library) => library.replace(/^@/, '').replace(/\W+/g, '-');

/** CommonJS without esbuild's helpers. `load` gives the expression that loads an import, which goes where it is used. */
function withLateImports(code, load) {
  const loads = new Map();
  const members = [];
  const body = code
    .replace(/^var __(create|defProp|getOwnProp\w+|getProtoOf|hasOwnProp|toCommonJS) = .*\n/gm, '')
    .replace(/^var __(export|copyProps|toESM) = [\s\S]*?^[})]+;\n/gm, '')
    .replace(/^var \w+_exports = \{\};\n|^module\.exports = __toCommonJS.*\n/gm, '')
    .replace(/^__export\(\w+, \{\n([\s\S]*?)^\}\);\n/m, (_, list) => {
      for (const [, name, value] of list.matchAll(/(\w+): \(\) => ([\w.$]+)/g))
        members.push(value.includes('.') ? `get ${name}() { return ${value}; }` : `${name}: ${value}`);
      return '';
    })
    .replace(/^var (import_\w+) = (?:__toESM\()?require\("(.+?)"\).*\n/gm, (_, name, path) => {
      loads.set(name, load(path));
      return `var ${name};\n`;
    });
  const helper = body.match(/^var (__\w+) = /m)?.[1];
  if (helper) throw new Error(`The source uses syntax for which esbuild needs its helper ${helper}.`);
  const late = (use, name) => (loads.has(name) ? `(${name} ??= ${loads.get(name)}).` : use);
  return `${body}\nreturn { ${members} };`.replace(/\b(import_\w+)\./g, late);
}

/** A feature lists its parts, and most processes use few of them. So each list is made when it is first read. */
const withLateParts = (code) =>
  code.replace(/^const \w+Feature = \{\n[\s\S]*?^\};$/m, (feature) =>
    feature.replace(
      /^ {2}(\w+): (.*(?:\n(?: {3}| {2}[\]})]).*)*)$/gm,
      (_, name, value) =>
        `  get ${name}() { return Object.defineProperty(this, "${name}", { value: ${value.replace(/,$/, '')} }).${name}; },`,
    ),
  );

/** Every module that the entries reach, by path, and the libraries that they import. */
async function readModules(entries) {
  const [modules, libraries] = [new Map(), new Set()];
  const reading = [];
  function add(path) {
    if (modules.has(path)) return modules.get(path);
    const module = { path: path.replace(process.cwd(), '').replaceAll('\\', '/'), imports: [] };
    modules.set(path, module);
    const load = (name) => {
      if (name.startsWith('node:')) return `__load("${name}")`;
      if (!name.startsWith('.') && !VIRTUAL.test(name)) {
        libraries.add(name);
        return `__load("./${fileOf(name)}.cjs").library`;
      }
      module.imports.push(add(VIRTUAL.test(name) ? resolveVirtual(name, path) : resolve(dirname(path), `${name}.ts`)));
      return `__load(__ID_${module.imports.length - 1}__)`;
    };
    const source = VIRTUAL.test(path) ? virtualSource(path) : readFileSync(path, 'utf8');
    reading.push(
      transform(source, {
        loader: 'ts',
        format: 'cjs',
        supported: { 'inline-script': false },
        target: 'node20',
        sourcefile: VIRTUAL.test(path) ? 'validators' : path,
      }).then(({ code }) => {
        module.code = withLateImports(withLateParts(code), load);
      }),
    );
    return module;
  }
  const roots = entries.map((entry) => add(resolve(entry)));
  for (const each of reading) await each;
  // Numbered in order of path, so that two builds give the same bytes.
  const sorted = [...modules.keys()].sort().map((path, id) => Object.assign(modules.get(path), { id }));
  for (const module of sorted) module.code = module.code.replace(/__ID_(\d+)__/g, (_, n) => module.imports[n].id);
  return { roots, modules: sorted, libraries: [...libraries].sort() };
}

/** A hook never runs a command or installs a host. */
const FOR_CLI = /\/commands\/(?!feature)|\/set-up\.ts$/;

function neededByHooks(module, found = new Set()) {
  if (found.has(module)) return found;
  found.add(module);
  for (const each of module.imports)
    if (!PARSER.test(each.path) && !FOR_CLI.test(each.path)) neededByHooks(each, found);
  return found;
}

/** The modules that listing the features sets up, which every process does. Running them is the only sure way to know. */
function setUpAtStart(modules) {
  const made = new Map();
  function use(id) {
    if (String(id).startsWith('.'))
      throw new Error(`${id} is used at a module's top level, so every hook would load it.`);
    if (typeof id === 'string') return createRequire(import.meta.url)(id);
    if (!made.has(modules[id]))
      made.set(modules[id], new Function('__load', '__filename', '__dirname', modules[id].code)(use, '', ''));
    return made.get(modules[id]);
  }
  use(modules.findIndex(({ path }) => path === '/src/app/registry.ts'));
  return made.keys();
}

const runtime = (parsers) => `
const [made, parsers] = [new Map(), new Set([${parsers}])];
function use(id) {
  if (made.has(id)) return made.get(id);
  const exports = typeof id === 'string' ? require(id) : (modules[id] ?? require(parsers.has(id) ? './parsers.cjs' : './cli.cjs').modules[id])(use);
  made.set(id, exports);
  return exports;
}`;

/** Each module is in one file. `hook` holds what hooks need, and `cli` and `parsers` add to it. */
export async function link() {
  const {
    roots: [hook, cli],
    modules,
    libraries,
  } = await readModules(['src/app/hook.ts', 'src/app/cli.ts']);
  const first = new Set([...neededByHooks(hook), ...setUpAtStart(modules)]);
  const fileFor = (module) => (first.has(module) ? 'hook' : PARSER.test(module.path) ? 'parsers' : 'cli');
  const within = (file) => modules.filter((module) => fileFor(module) === file);
  const table = (file) =>
    `'use strict';\nconst modules = {${within(file).map(({ id, code }) => `${id}(__load) {${code}}`)}};\nexports.modules = modules;`;
  const files = {
    hook: `${table('hook')}${runtime(within('parsers').map(({ id }) => id))}\nexports.use = use;\nexports.main = (...args) => use(${hook.id}).main(...args);`,
    cli: `${table('cli')}\nfor (const name of ['start', 'manual']) exports[name] = () => require('./hook.cjs').use(${cli.id})[name]();`,
    parsers: table('parsers'),
  };
  return { files, libraries };
}
