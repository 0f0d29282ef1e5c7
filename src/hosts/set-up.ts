import { applyEdits, modify, type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type { Entry } from '../core/content/catalog';
import { UsageError } from '../lib/problem';
import type { AgentProgram } from '../system/agents/program';
import { readText, replaceFile } from '../system/files';
import type { Env } from '../system/plugin/folders';

/** A host's JSON settings. A syntax error is named with its line. `strict`: for this host a comment is one too. */
export function readSettings(file: string, strict = false): unknown {
  const text = readText(file) ?? '';
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, {
    allowTrailingComma: !strict,
    disallowComments: strict,
    allowEmptyContent: true,
  });
  if (!errors[0]) return value;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw new UsageError(
    `${file}:${line} is not valid JSON (${printParseErrorCode(errors[0].error)}), so its editor cannot read it. Mend it first.`,
  );
}

/** Sets one value, or removes it if undefined. The rest of the file, comments too, stays as the user wrote it. */
export function editSettings(file: string, path: (string | number)[], value: unknown): void {
  readSettings(file);
  const text = readText(file) ?? '';
  const formattingOptions = { insertSpaces: !text.includes('\n\t'), tabSize: text.match(/\n( +)/)?.[1]?.length ?? 2 };
  replaceFile(file, applyEdits(text, modify(text, path, value, { formattingOptions })));
}

/** The root `plugin.json`. */
export interface PluginInfo {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly author: { readonly name: string };
  readonly license: string;
  readonly keywords: readonly string[];
}

/** By path: text as it is, anything else as JSON. */
export type Files = Readonly<Record<string, string | object>>;

const textOf = (value: string | object): string =>
  typeof value === 'string' ? value : `${JSON.stringify(value, null, 2)}\n`;

export const textsOf = (files: Files): Map<string, string> =>
  new Map(Object.entries(files).map(([path, value]) => [path, textOf(value)]));

/** A change to the user's own settings, made only when they ask for it: `pawl install HOST --FLAG`. */
export interface Offer {
  readonly flag: 'allow-check' | 'status-line';
  /** What it does and what it allows, in plain words. */
  readonly about: string;
  readonly isOpen: (env: Env) => boolean;
  /** Returns one line for the user. */
  readonly accept: (env: Env) => string;
}

/** How Pawl is packaged for a host, and put into it. */
export interface HostSetUp {
  readonly name: string;
  readonly manifests: (plugin: PluginInfo, entries: readonly Entry[]) => Files;
  readonly program: AgentProgram;
  readonly isPresent: (env: Env) => boolean;
  /** Each returns one line for the user. Doing either twice changes nothing. */
  readonly install: (env: Env) => string;
  readonly uninstall: (env: Env) => string;
  /** `install` and `doctor` refuse a host whose `PROGRAM --version` is lower than this. */
  readonly oldest?: { readonly program: string; readonly version: string };
  /** The user's or the project's settings that switch Pawl's hooks off, each as a sentence that says what to change. */
  readonly obstacles?: (env: Env, project: string) => readonly string[];
  /** The payload of a session start in no session, for `doctor` to try the hook with. */
  readonly sampleStart?: (cwd: string) => object;
  readonly offers?: readonly Offer[];
  /** Where Pawl is installed in this host, if it is. Throws if that installation is broken. */
  readonly installedAt: (env: Env) => string | undefined;
}
