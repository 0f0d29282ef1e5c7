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

export function sumTokens(all: readonly Tokens[]): Tokens {
  const sum = (kind: keyof Tokens): number => all.reduce((total, each) => total + each[kind], 0);
  return { input: sum('input'), cached: sum('cached'), output: sum('output') };
}

const grouped = (n: number): string => n.toLocaleString('en-US');

export const tokensText = ({ input, cached, output }: Tokens): string =>
  `${grouped(input)} tokens in (${grouped(cached)} from the cache), ${grouped(output)} out`;

/** An estimate, for before anything is sent. */
export const sizeText = (bytes: number): string =>
  `${grouped(Math.ceil(bytes / 1000))} KB (about ${grouped(Math.ceil(bytes / 400) * 100)} tokens)`;
