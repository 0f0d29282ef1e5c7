import Anthropic, { APIError, AuthenticationError, type ClientOptions, NotFoundError } from '@anthropic-ai/sdk';
import type { Message, MessageCreateParamsNonStreaming, StopReason } from '@anthropic-ai/sdk/resources/messages';
import type { ValidateFunction } from 'ajv';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { messageOf, UsageError } from '../../lib/problem';
import { oneLine } from '../../lib/text/excerpt';
import type { Env } from '../plugin/folders';
import { cached, sumTokens, type Tokens, textOf, tokensOf, validJson } from './content';
import type { ModelSettings } from './model-settings';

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

function connection(env: Env): ClientOptions {
  const { name, value } = requireKey(env);
  const isToken = name === 'ANTHROPIC_AUTH_TOKEN';
  return {
    apiKey: isToken ? null : value,
    authToken: isToken ? value : null,
    baseURL: env.ANTHROPIC_BASE_URL?.trim(),
    ...throughProxy(env),
  };
}

type Request = Omit<MessageCreateParamsNonStreaming, 'max_tokens' | 'stream'>;

/** Why there is no whole answer. */
export interface NoAnswer {
  readonly error: string;
}

export interface Api {
  readonly ask: (request: Request) => Promise<Message | NoAnswer>;
  readonly tokens: () => Tokens;
  /** Why no further call will be made, once the API has turned one away or the user has interrupted. */
  readonly stopped: () => string | undefined;
}

/** Thinking counts toward it. */
const MAX_TOKENS = 32_000;

const MALFORMED = 'The answer did not have the required structure.';
const UNFINISHED: Partial<Record<StopReason, string>> = {
  refusal: 'The model refused to answer.',
  max_tokens: 'The answer was cut off at max_tokens.',
  model_context_window_exceeded: "The answer was cut off at the model's context window.",
  schema_enforcement_failed: MALFORMED,
};

/** The SDK retries these only before an answer has begun. */
const isPassing = (error: unknown): boolean =>
  error instanceof APIError && /^(overloaded|api|rate_limit)_error$/.test(error.type ?? '');
const RETRY_AFTER_MS = [500, 2000];

function whyTurnedAway(error: unknown, model: string, env: Env): string {
  if (error instanceof AuthenticationError) return `The API refused the key (401). Check ${requireKey(env).name}.`;
  if (!(error instanceof APIError) || error.status === undefined)
    return `The API gave no answer: ${oneLine(messageOf(error), 200)}`;
  const detail = oneLine(error.apiMessage ?? error.message, 200);
  const hint = error instanceof NotFoundError ? ' Check the model id.' : '';
  return `The API answered ${error.status} for ${model} (${detail}).${hint}`;
}

function whole(message: Message): Message | NoAnswer {
  const reason = message.stop_reason;
  if (reason === 'end_turn' || reason === 'tool_use') return message;
  return { error: (reason && UNFINISHED[reason]) ?? `The answer was not finished (stop reason: ${reason}).` };
}

export function openApi(env: Env, settings: ModelSettings, interrupt: AbortSignal): Api {
  const { waitSeconds, timeoutSeconds } = settings;
  const client = new Anthropic(connection(env));
  const used: Tokens[] = [];
  let turnedAway: string | undefined;
  const stopped = (): string | undefined => (interrupt.aborted ? 'Interrupted.' : turnedAway);

  async function ask(request: Request, retries = 0): Promise<Message | NoAnswer> {
    const stop = stopped();
    if (stop) return { error: stop };
    const stream = client.messages.stream({ ...request, max_tokens: MAX_TOKENS }, { signal: interrupt });
    let late: string | undefined;
    const giveUpAfter = (seconds: number, why: string) =>
      setTimeout(() => {
        late = why;
        stream.abort();
      }, seconds * 1000);
    // The SDK retries, and waits as long as it is told to. This bounds all of its attempts together.
    let timer = giveUpAfter(
      waitSeconds,
      `The API did not begin to answer within ${waitSeconds} s (review.waitSeconds). It is down or limiting this key.`,
    );
    let begun = false;
    stream.once('streamEvent', () => {
      begun = true;
      clearTimeout(timer);
      timer = giveUpAfter(timeoutSeconds, `The answer took over ${timeoutSeconds} s (review.timeoutSeconds).`);
    });
    try {
      const message = await stream.finalMessage();
      used.push(tokensOf(message.usage));
      return whole(message);
    } catch (error) {
      if (interrupt.aborted) return { error: 'Interrupted.' };
      if (begun && isPassing(error) && retries < RETRY_AFTER_MS.length) {
        clearTimeout(timer);
        await new Promise((resolve) => setTimeout(resolve, RETRY_AFTER_MS[retries]));
        return ask(request, retries + 1);
      }
      if (begun) return { error: late ?? `The answer broke off: ${oneLine(messageOf(error), 200)}` };
      const why = late ?? whyTurnedAway(error, request.model, env);
      turnedAway ??= why;
      return { error: why };
    } finally {
      clearTimeout(timer);
    }
  }

  return { ask: (request) => ask(request), stopped, tokens: () => sumTokens(used) };
}

/** One question, whose answer is JSON that fits `schema` and passes `validate`. */
export async function askForJson<Value>(
  api: Api,
  { model, system, content }: { model: string; system: string; content: Request['messages'][number]['content'] },
  schema: Record<string, unknown>,
  validate: ValidateFunction | undefined,
): Promise<{ value: Value } | NoAnswer> {
  const answer = await api.ask({
    model,
    system: [cached(system)],
    messages: [{ role: 'user', content }],
    output_config: { format: { type: 'json_schema', schema } },
  });
  if ('error' in answer) return answer;
  const value = validJson<Value>(textOf(answer), validate);
  return value ? { value } : { error: MALFORMED };
}
