import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { TypeCompiler } from '@sinclair/typebox/compiler';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { buildSync } from 'esbuild';

/** Imports that are made at build time, shared by the bundler and the test runner. */
export const VIRTUAL = /^(validators|text):/;

export const resolveVirtual = (id, importer) =>
  id.replace(/:(.*)/, (_, path) => `:${resolve(dirname(importer), path)}`);

const generated = new Map();

export function virtualSource(id) {
  const target = id.replace(VIRTUAL, '');
  const source =
    generated.get(id) ??
    (id.startsWith('text:') ? `export default ${JSON.stringify(readFileSync(target, 'utf8'))};` : validators(target));
  generated.set(id, source);
  return source;
}

/** `FILE@NAME` names an exported table of schemas. Compiling them here keeps ajv itself out of every bundle. */
function validators(target) {
  const cut = target.lastIndexOf('@');
  const built = buildSync({ entryPoints: [`${target.slice(0, cut)}.ts`], bundle: true, format: 'cjs', write: false });
  const module = { exports: {} };
  new Function('module', built.outputFiles[0]?.text ?? '')(module);
  const schemas = Object.entries(module.exports[target.slice(cut + 1)] ?? {});
  return target.endsWith('Records') ? yesOrNo(schemas) : explaining(schemas);
}

/** For what people write: each fault has a path and a message. */
function explaining(schemas) {
  const ajv = new Ajv({ allErrors: true, unicode: false, logger: false, code: { source: true, esm: true } });
  // A choice of values is one fault, not one for each value that was not chosen.
  const plain = (_, schema) => (schema?.enum ? { enum: schema.enum } : schema);
  for (const [name, schema] of schemas) ajv.addSchema(JSON.parse(JSON.stringify(schema, plain)), name);
  const code = standaloneCode(ajv, Object.fromEntries(schemas.map(([name], n) => [`check${n}`, name])));
  return `${code}\nexport default {${schemas.map(([name], n) => `${JSON.stringify(name)}: check${n}`)}};`;
}

/** A ledger line is only ever kept or skipped. Ajv's code for that is ten times the size, and every hook would load it. */
function yesOrNo(schemas) {
  const checks = schemas.map(([name, schema]) => `${JSON.stringify(name)}: (() => {${TypeCompiler.Code(schema)}})()`);
  return `export default /* @__PURE__ */ (() => ({${checks}}))();`;
}
