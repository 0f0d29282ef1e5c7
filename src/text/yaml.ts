import type { ErrorObject, ValidateFunction } from 'ajv';
import { isNode, LineCounter, parseDocument } from 'yaml';
import { messageOf } from '../problem/errors';

export interface YamlFault {
  readonly line: number;
  readonly message: string;
}

/** Parses YAML and checks it against a schema. `value` is present only when there are no faults. */
export function readYaml<Value>(
  text: string,
  validate: ValidateFunction | undefined,
): { value?: Value; faults: YamlFault[] } {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  if (document.errors.length > 0) {
    return { faults: document.errors.map(({ pos, message }) => ({ line: lineAt(pos[0]), message })) };
  }
  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (error) {
    return { faults: [{ line: 1, message: messageOf(error) }] };
  }
  if (validate?.(value)) return { value: value as Value, faults: [] };
  return {
    faults: (validate?.errors ?? []).map((error) => {
      const keys = [...error.instancePath.split('/').slice(1), ...[error.params.additionalProperty ?? []].flat()];
      const node = document.getIn(keys, true);
      return { line: lineAt(isNode(node) ? node.range?.[0] : 0), message: describe(keys.join('.'), error) };
    }),
  };
}

function describe(key: string, { keyword, params, message }: ErrorObject): string {
  if (keyword === 'additionalProperties') return `${key} is not a known key`;
  if (keyword === 'enum') return `${key} must be one of ${params.allowedValues.join(', ')}`;
  return `${key || 'the top level'} ${message}`;
}
