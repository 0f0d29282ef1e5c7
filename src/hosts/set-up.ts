import type { Entry } from '../core/content/catalog';
import type { Env } from '../system/plugin/folders';

/** The root `plugin.json`. */
export interface PluginInfo {
  readonly name: string;
  readonly version: string;
  readonly description: string;
  readonly author: { readonly name: string };
  readonly license: string;
  readonly keywords: readonly string[];
}

/** How Pawl is packaged for a host, and put into it. */
export interface HostSetUp {
  readonly name: string;
  /** The generated files by path: text as it is, anything else as JSON. */
  readonly manifests: (plugin: PluginInfo, entries: readonly Entry[]) => Readonly<Record<string, string | object>>;
  readonly isPresent: (env: Env) => boolean;
  /** Each returns one line for the user. Doing either twice changes nothing. */
  readonly install: (env: Env) => string;
  readonly uninstall: (env: Env) => string;
  /** Where Pawl is installed in this host, if it is. */
  readonly installedAt: (env: Env) => string | undefined;
}
