import type { ClientOptions } from '@anthropic-ai/sdk';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { UsageError } from '../../lib/problem/errors';
import type { Env } from '../plugin/folders';

/** In order of precedence. The first is Pawl's alone: an editor that finds one of the others bills its own use to it. */
const CREDENTIALS = ['PAWL_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'];

export function requireKey(env: Env, otherwise = ''): { name: string; value: string } {
  const name = CREDENTIALS.find((each) => env[each]?.trim());
  if (!name)
    throw new UsageError(
      `This command calls models directly. Set PAWL_API_KEY to an Anthropic API key${otherwise}. ANTHROPIC_API_KEY and ANTHROPIC_AUTH_TOKEN are read too, but your editor would use them in place of a subscription.`,
    );
  const value = env[name]?.trim() ?? '';
  // The error that fetch gives for such a header would print the key.
  if (/[^!-~]/.test(value)) throw new UsageError(`${name} holds a character that no key has. Set it again.`);
  return { name, value };
}

/** Node's own `fetch` ignores the usual proxy variables. */
function throughProxy(env: Env): ClientOptions {
  const variable = (name: string): string => (env[name] || env[name.toUpperCase()] || '').trim();
  const [httpProxy = '', httpsProxy = ''] = ['http_proxy', 'https_proxy'].map((name) => {
    const url = variable(name).replace(/^(?!\w+:\/\/|$)/, 'http://');
    if (url && !(/^https?:/i.test(url) && URL.canParse(url)))
      throw new UsageError(`${name.toUpperCase()} is not an http:// or https:// address. Set it again.`);
    return url;
  });
  if (!httpProxy && !httpsProxy) return {};
  // undici calls this class experimental, in a warning that would end up in the command's output.
  process.removeAllListeners('warning');
  const dispatcher = new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy: variable('no_proxy') });
  return { fetch, fetchOptions: { dispatcher } } as unknown as ClientOptions;
}

export function connection(env: Env): ClientOptions {
  const { name, value } = requireKey(env);
  const isToken = name === 'ANTHROPIC_AUTH_TOKEN';
  return {
    apiKey: isToken ? null : value,
    authToken: isToken ? value : null,
    baseURL: env.ANTHROPIC_BASE_URL?.trim(),
    ...throughProxy(env),
  };
}
