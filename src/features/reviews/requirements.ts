import { dirname, join } from 'node:path';
import type { Step } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import type { Run } from '../../core/run/fold';
import type { StepContext } from '../../core/run/gate';
import { bullets, type Sections } from '../../lib/text/brief-text';
import { clip } from '../../lib/text/excerpt';
import { citedIn, keyOf, requirementsOf } from '../plans/lint/requirements';
import { readDocument } from '../plans/read/document';

const MOST_DOCUMENTS = 5;
const SPEC_CHARS = 30_000;

/** The text of the documents that the plan's header links, by their path from the plan or from the checkout. */
function linkedDocuments(run: Run, facts: Facts): string[] {
  const { kind, name } = run.start.source;
  // After a merge the run's worktree is gone, and its documents are here.
  const root = (facts.workRepo() ?? facts.repo)?.root ?? run.root;
  const links = kind === 'plan' ? run.preamble.match(/(?<=`)[^`\n]+\.md(?=`)|[^\s()<>[\]`"'：@*]+\.md\b/g) : [];
  return [...new Set(links)].slice(0, MOST_DOCUMENTS).flatMap((link) => {
    const given = link.replaceAll('%20', ' ');
    const path = [given, join(dirname(name), given)].find(
      (each) => !/^([/\\~]|\.\.|\w:)/.test(join(each)) && facts.exists(join(root, each)),
    );
    return path && path !== name ? [facts.read(join(root, path)) ?? ''] : [];
  });
}

export interface Requirement {
  readonly id: string;
  readonly text: string;
  /** The steps that cite it. */
  readonly steps: readonly Step[];
}

export function requirementsIn(run: Run, facts: Facts): Requirement[] {
  const citations = run.steps.map(
    ({ text }) => new Set(citedIn(text).flatMap((key) => [key, key.replace(/\.\d+$/, '')])),
  );
  return linkedDocuments(run, facts)
    .flatMap((text) => requirementsOf(readDocument(text)))
    .map(({ id, text }) => ({ id, text, steps: run.steps.filter((_, n) => citations[n]?.has(keyOf(id))) }));
}

/** A task gets the text of the requirements that it cites. The final reviewer gets them all, and which no task cites. */
export function requirementSections({ run, step, facts }: StepContext, final: boolean): Sections {
  const all = requirementsIn(run, facts);
  const isCited = ({ steps }: Requirement): boolean => steps.some(({ key }) => final || key === step.key);
  const lines = (cited: boolean): string =>
    clip(bullets(all.flatMap((each) => (isCited(each) === cited ? [`${each.id}: ${each.text}`] : []))), SPEC_CHARS);
  const uncited = all.some(isCited) ? 'Requirements that no task cites: see whether each was built' : 'Requirements';
  return [['Requirements', lines(true)], ...(final ? [[uncited, lines(false)] as const] : [])];
}
