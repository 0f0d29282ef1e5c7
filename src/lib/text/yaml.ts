import type { ErrorObject, ValidateFunction } from 'ajv';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { messageOf } from '../problem';

export interface YamlFault {
  readonly line: number;
  readonly message: string;
}

/** Words a schema's complaint about the value at `keys`. Undefined drops it. */
export type Describe = (keys: readonly string[], error: ErrorObject) => string | undefined;

const plainly: Describe = (keys, { keyword, params, message }) => {
  const key = keys.join('.');
  if (keyword === 'additionalProperties') return `${key} is not a known key`;
  if (keyword === 'enum') return `${key} must be one of ${params.allowedValues.join(', ')}`;
  return `${key || 'the top level'} ${message}`;
};

/** The parser would take a file with bare CR line ends for one line, and a no-break space for a letter. */
const plain = (text: string): string => text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');

/** Where a key is written. Its value may begin on a later line. */
function offsetOf(document: Document, keys: readonly string[]): number | undefined {
  const parent = document.getIn(keys.slice(0, -1), true);
  const pair = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === keys.at(-1))
    : undefined;
  const node = pair?.key ?? document.getIn(keys, true);
  return isNode(node) ? node.range?.[0] : undefined;
}

/** An unquoted glob is the usual way to write an alias by accident. */
const syntaxFault = (message: string): string =>
  /alias/i.test(message) ? 'A value that begins with * needs quotes, such as "**/auth"' : message;

/**
 * Parses YAML and checks it against a schema. A key with no value counts as absent. `value` is present only when there
 * are no faults; `unchecked` is whatever could be parsed.
 */
export function readYaml<Value>(
  text: string,
  validate: ValidateFunction | undefined,
  describe = plainly,
): { value?: Value; unchecked?: unknown; faults: YamlFault[] } {
  const lineCounter = new LineCounter();
  const document = parseDocument(plain(text), { lineCounter, prettyErrors: false });
  const lineAt = (offset = 0): number => Math.max(1, lineCounter.linePos(offset).line);
  if (document.errors.length > 0) {
    return {
      faults: document.errors.map(({ pos, message }) => ({ line: lineAt(pos[0]), message: syntaxFault(message) })),
    };
  }
  let unchecked: unknown;
  try {
    unchecked = document.toJS({ reviver: (_, value) => value ?? undefined }) ?? {};
  } catch (error) {
    const alias = /alias/i.test(messageOf(error)) ? plain(text).search(/(?<=[-:,[] ?)\*/) : 0;
    return { faults: [{ line: lineAt(Math.max(0, alias)), message: syntaxFault(messageOf(error)) }] };
  }
  if (validate?.(unchecked)) return { value: unchecked as Value, unchecked, faults: [] };
  const faults = (validate?.errors ?? []).flatMap((error) => {
    const keys = [...error.instancePath.split('/').slice(1), ...[error.params.additionalProperty ?? []].flat()];
    const message = describe(keys, error);
    return message ? [{ line: lineAt(offsetOf(document, keys)), message }] : [];
  });
  return { unchecked, faults };
}

/** One value as YAML reads it, or undefined if it is not YAML. */
export function readYamlValue(text: string): unknown {
  return readYaml(text, undefined).unchecked;
}

/** The text with one key set, or removed when `value` is undefined. Comments and line ends are kept. */
export function withYamlValue(text: string, keys: readonly string[], value: unknown): string {
  const document: Document = parseDocument(plain(text));
  if (value === undefined) removeKey(document, keys);
  else {
    for (let depth = 1; depth < keys.length; depth++) {
      const parent = keys.slice(0, depth);
      if (!isMap(document.getIn(parent, true))) document.setIn(parent, document.createNode({}));
    }
    const [old, node] = [document.getIn(keys, true), document.createNode(value)];
    if (isNode(old)) Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore });
    document.setIn(keys, node);
  }
  const written = document.toString({ lineWidth: 0, flowCollectionPadding: false }).replace(/^\{\}\n/m, '');
  return text.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written;
}

/** The comment above a key may head the whole file, so it outlives the key. */
function removeKey(document: Document, keys: readonly string[]): void {
  const above = keys.slice(0, -1);
  const parent = document.getIn(above, true);
  if (!isMap(parent)) return;
  const at = parent.items.findIndex(({ key }) => isScalar(key) && String(key.value) === keys.at(-1));
  if (at < 0) return;
  const gone = parent.items.splice(at, 1)[0]?.key;
  const next = parent.items[at]?.key;
  const emptied = parent.items.length === 0 && above.length > 0;
  const comments = [emptied && parent.commentBefore, isNode(gone) && gone.commentBefore];
  const heir = isNode(next) ? next : document;
  heir.commentBefore =
    (heir === document ? [heir.commentBefore, ...comments] : [...comments, heir.commentBefore])
      .filter(Boolean)
      .join('\n') || null;
  if (emptied) removeKey(document, above);
}
