import type { Usage } from '@anthropic-ai/sdk/resources/messages';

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

export const sumTokens = (all: readonly Tokens[]): Tokens =>
  all.reduce((a, b) => ({ input: a.input + b.input, cached: a.cached + b.cached, output: a.output + b.output }), {
    input: 0,
    cached: 0,
    output: 0,
  });

const grouped = (n: number): string => n.toLocaleString('en-US');

export const tokensText = ({ input, cached, output }: Tokens): string =>
  `${grouped(input)} tokens in (${grouped(cached)} from the cache), ${grouped(output)} out`;

/** An estimate, for before anything is sent. */
export const sizeText = (bytes: number): string =>
  `${grouped(Math.ceil(bytes / 1000))} KB (about ${grouped(Math.ceil(bytes / 400) * 100)} tokens)`;
