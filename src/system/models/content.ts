import type { Message, TextBlockParam, Usage } from '@anthropic-ai/sdk/resources/messages';
import type { ValidateFunction } from 'ajv';
import { sum } from '../../lib/list';
import { orElse } from '../../lib/problem';

export interface Tokens {
  /** All input, cached or not. */
  readonly input: number;
  /** The part of `input` that was read from the cache. */
  readonly cached: number;
  readonly output: number;
}

export function tokensOf(usage: Usage): Tokens {
  const cached = usage.cache_read_input_tokens ?? 0;
  return {
    input: usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + cached,
    cached,
    output: usage.output_tokens,
  };
}

export function sumTokens(all: readonly Tokens[]): Tokens {
  const total = (kind: keyof Tokens): number => sum(all.map((each) => each[kind]));
  return { input: total('input'), cached: total('cached'), output: total('output') };
}

const grouped = (n: number): string => n.toLocaleString('en-US');

export const tokensText = ({ input, cached, output }: Tokens): string =>
  `${grouped(input)} tokens in (${grouped(cached)} from the cache), ${grouped(output)} out`;

/** An estimate, for before anything is sent. */
export const sizeText = (bytes: number): string =>
  `${grouped(Math.ceil(bytes / 1000))} KB (about ${grouped(Math.ceil(bytes / 400) * 100)} tokens)`;

/** Text that ends a prefix which later requests share. */
export const cached = (text: string): TextBlockParam => ({ type: 'text', text, cache_control: { type: 'ephemeral' } });

export const textOf = ({ content }: Message): string =>
  content.map((block) => (block.type === 'text' ? block.text : '')).join('');

/** The value, if the whole text is JSON of the right shape. */
export function validJson<Value>(text: string, validate: ValidateFunction | undefined): Value | undefined {
  const value: unknown = orElse(() => JSON.parse(text), undefined);
  return validate?.(value) ? (value as Value) : undefined;
}
