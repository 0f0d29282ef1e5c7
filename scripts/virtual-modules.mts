import { dirname, resolve } from 'node:path';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { buildSync } from 'esbuild';
import { globSync } from 'tinyglobby';

/** Imports that are made at build time, shared by the bundler and the test runner. */
export const VIRTUAL = /^(validators|each):/;

export const resolveVirtual = (id: string, importer: string): string =>
  id.replace(/:(.*)/, (_, path: string) => `:${resolve(dirname(importer), path)}`);

const generated = new Map<string, string>();

export function virtualSource(id: string): string {
  const target = id.replace(VIRTUAL, '');
  const source = generated.get(id) ?? (id.startsWith('each:') ? eachExport(target) : validators(target));
  generated.set(id, source);
  return source;
}

function eachExport(pattern: string): string {
  const files = globSync(pattern, { absolute: true }).sort();
  const imports = files.map((file, n) => `import * as m${n} from ${JSON.stringify(file)};`);
  return `${imports.join('\n')}\nexport default [${files.map((_, n) => `m${n}`)}].flatMap(Object.values);`;
}

/** `FILE@NAME` names an exported table of schemas. Compiling them here keeps ajv itself out of every bundle. */
function validators(target: string): string {
  const cut = target.lastIndexOf('@');
  const built = buildSync({ entryPoints: [`${target.slice(0, cut)}.ts`], bundle: true, format: 'cjs', write: false });
  const module = { exports: {} as Record<string, Record<string, object>> };
  new Function('module', built.outputFiles[0]?.text ?? '')(module);
  const schemas = Object.entries(module.exports[target.slice(cut + 1)] ?? {});
  // A ledger line is only ever kept or skipped, and the code that explains errors would slow every hook's start.
  const allErrors = !target.endsWith('Records');
  const ajv = new Ajv({
    allErrors,
    messages: allErrors,
    unicode: false,
    logger: false,
    code: { source: true, esm: true },
  });
  for (const [name, schema] of schemas) ajv.addSchema(JSON.parse(JSON.stringify(schema)), name);
  const code = standaloneCode(ajv, Object.fromEntries(schemas.map(([name], n) => [`check${n}`, name])));
  return `${code}\nexport default {${schemas.map(([name], n) => `${JSON.stringify(name)}: check${n}`)}};`;
}
