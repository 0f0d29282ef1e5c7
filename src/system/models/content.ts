import type { Message, TextBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { ValidateFunction } from 'ajv';
import { orElse } from '../../lib/problem/errors';

/** Text that ends a prefix which later requests share. */
export const cached = (text: string): TextBlockParam => ({ type: 'text', text, cache_control: { type: 'ephemeral' } });

export const textOf = ({ content }: Message): string =>
  content.map((block) => (block.type === 'text' ? block.text : '')).join('');

/** The value, if the whole text is JSON of the right shape. */
export function validJson<Value>(text: string, validate: ValidateFunction | undefined): Value | undefined {
  const value: unknown = orElse(() => JSON.parse(text), undefined);
  return validate?.(value) ? (value as Value) : undefined;
}
