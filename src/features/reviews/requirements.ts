import { dirname, join } from 'node:path';
import type { StepContext } from '../../core/run/gate';
import { bullets, type Sections } from '../../lib/text/brief-text';
import { clip } from '../../lib/text/excerpt';
import { citedIn, keyOf, requirementsOf } from '../plans/lint/requirements';
import { readDocument } from '../plans/read/document';

const MOST_DOCUMENTS = 5;
const SPEC_CHARS = 30_000;

/** The documents that the plan's header links, by their path from the plan or from the checkout. */
function linkedDocuments({ run, facts }: StepContext): { path: string; text: string }[] {
  const { kind, name } = run.start.source;
  const links = kind === 'plan' ? run.preamble.match(/(?<=`)[^`\n]+\.md(?=`)|[^\s()<>[\]`"'：@*]+\.md\b/g) : [];
  return [...new Set(links)].slice(0, MOST_DOCUMENTS).flatMap((link) => {
    const given = link.replaceAll('%20', ' ');
    const path = [given, join(dirname(name), given)].find(
      (each) => !/^([/\\~]|\.\.|\w:)/.test(join(each)) && facts.exists(each),
    );
    return path && path !== name ? [{ path, text: facts.read(path) ?? '' }] : [];
  });
}

/** A task gets the text of the requirements that it cites. The final reviewer gets them all, and which no task cites. */
export function requirementSections(context: StepContext, final: boolean): Sections {
  const documents = linkedDocuments(context);
  const all = documents.flatMap(({ text }) => requirementsOf(readDocument(text)));
  const tasks = final ? context.run.steps : [context.step];
  const cited = new Set(tasks.flatMap(({ text }) => citedIn(text)).flatMap((key) => [key, key.replace(/\.\d+$/, '')]));
  const lines = (isCited: boolean): string =>
    clip(
      bullets(all.flatMap(({ id, text }) => (cited.has(keyOf(id)) === isCited ? [`${id}: ${text}`] : []))),
      SPEC_CHARS,
    );
  const uncited = cited.size > 0 ? 'Requirements that no task cites: see whether each was built' : 'Requirements';
  return [['Requirements', lines(true)], ...(final ? [[uncited, lines(false)] as const] : [])];
}
