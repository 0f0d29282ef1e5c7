import { UsageError } from '../../lib/problem';
import type { RunEntry, RunRecord } from '../ledger/schema';
import { allSources } from '../rules';
import type { Facts } from './facts';
import type { Run } from './fold';
import type { Position } from './position';

type Started = RunEntry<'started'>;

export interface StartRequest {
  /** A playbook's name, or a file's path from `root`. */
  readonly target: string;
  readonly isFile: boolean;
  readonly goal: string;
  readonly modes: readonly string[];
  readonly root: string;
  readonly hasTests: boolean;
}

export interface Opening extends Pick<Started, 'source' | 'goal' | 'preamble' | 'steps' | 'nests'> {
  /** Records that follow the first. */
  readonly records?: readonly RunRecord[];
  /** What `pawl start` says before the list of steps. */
  readonly notes?: readonly string[];
}

/** Where a run's steps come from. */
export interface Source {
  readonly kind: Started['source']['kind'];
  readonly accepts: (request: StartRequest, facts: Facts) => boolean;
  readonly open: (request: StartRequest, facts: Facts) => Opening;
  /** Brings the run in line with its file, or says why it cannot. */
  readonly amend?: (
    run: Run,
    facts: Facts,
  ) => { records?: readonly RunRecord[]; faults?: readonly string[] } | undefined;
  /** Whether its file has changed since the run last read it. Asked on every event, so it must not run git. */
  readonly edited?: (run: Run, facts: Facts) => boolean;
  /** What the view says beside the step's needs, or at the run's end. */
  readonly remarks?: (position: Position, facts: Facts) => { guidance?: string; warnings?: readonly string[] };
  /** What a model that has lost its context needs to know, marked as data. */
  readonly recap?: (position: Position, facts: Facts) => string;
}

export function sourceOf(run: Run, { registry }: Facts): Source {
  const source = allSources(registry).find(({ kind }) => kind === run.start.source.kind);
  if (source) return source;
  throw new UsageError(`This Pawl cannot run a ${run.start.source.kind}. Update it.`);
}
