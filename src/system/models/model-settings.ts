import type { Model } from '@anthropic-ai/sdk/resources/messages';
import type { Settings } from '../../core/settings/settings';

/** The ids that the SDK names, so that a default which it drops stops compiling. */
type Named<Id> = Id extends string ? (string extends Id ? never : Id) : never;

const TIERS = {
  opus: 'claude-opus-5-6',
  sonnet: 'claude-sonnet-5-6',
  haiku: 'claude-haiku-5-5',
} satisfies Record<string, Named<Model>>;

/** The host's tier names are accepted wherever an id is. */
export const modelId = (name: string): string => new Map(Object.entries(TIERS)).get(name.toLowerCase()) ?? name;

export type ModelSettings = Required<NonNullable<Settings['review']>>;

export const modelSettings = ({ review }: Settings): ModelSettings => ({
  panel: [TIERS.opus, TIERS.sonnet],
  evalModel: TIERS.sonnet,
  judgeModel: TIERS.opus,
  concurrency: 4,
  waitSeconds: 25,
  timeoutSeconds: 600,
  maxRequestBytes: 400_000,
  ...review,
});
