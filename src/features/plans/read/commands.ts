import { EITHER } from '../../../lib/languages/plan-phrases';
import { says, words } from '../../../lib/languages/words';
import { type Passage, runLabel, spansOf } from './prose';
import type { Block } from './steps';

/** A shell line that a task tells its reader to run. */
export interface Command {
  readonly line: number;
  readonly text: string;
  /** It stands after a Run label, and not merely in a shell block or a sentence. */
  readonly labelled: boolean;
  /** What the plan says of the result, with its label. */
  expected: string;
  /** The opening words of its step, and what stands beside it. */
  readonly remark: string;
}

const PROGRAM =
  /^(?:\$ )?(?:\w+=\S* )*(?:\.{1,2}\/\S+|\S*bin\/\S+|\S+\.sh|npm|npx|pnpm|yarn|bunx?|deno|node|tsc|vitest|jest|eslint|biome|python[\d.]*|py|pytest|uvx?|poetry|pip3?|ruff|mypy|tox|cargo|go|golangci-lint|make|just|cmake|ctest|mvn|gradle|dotnet|swift|xcodebuild|flutter|dart|mix|bundle|rake|rspec|ruby|php|phpunit|composer|git|gh|grep|rg|cd|bash|sh|curl|docker|mkdir|ls|test|diff|shellcheck|bats)(?: (?![=:(])|$)/;

export const isCommand = (text: string): boolean => PROGRAM.test(text);

const EXPECTED = new RegExp(`${words('expected')}|\\bshould\\b|→|=>`, 'i');
/** A line that sets the scene for the lines after it. */
const SCENE = /^(cd|export|source|\.) [^&;|]+$|^(?:\$env:)?[A-Z_]+ ?= ?("[^"]*"|\$\([^)]*\)|\S*)$/;

const expectedIn = (text: string): string => {
  const index = text.replace(/`[^`]*`/g, (span) => ' '.repeat(span.length)).search(EXPECTED);
  return index < 0 ? '' : text.slice(index);
};

/** Whether a command goes on in the next line: a continuation, an open quote, a here-document or a loop. */
function goesOn(text: string): boolean {
  const marker = text.match(/<<-? ?['"]?(\w+)/)?.[1];
  if (marker && !text.split('\n').some((line) => line.trim() === marker)) return true;
  if (marker) return text.includes('"$(') && !text.endsWith('"');
  const bare = text.replace(/\\.|'[^']*'|"(?:[^"\\]|\\[\s\S])*"|(?:^| )#.*/gm, '');
  const count = (pattern: RegExp): number => bare.match(pattern)?.length ?? 0;
  return (
    /(\\|&&|\|)$|['"]/.test(bare) ||
    count(/(^|[;&|] )\s*(for|while|if|case) |[({]$/gm) > count(/(^|; )\s*(done|fi|esac)\b|^\s*[)}]/gm)
  );
}

const LONGEST_COMMAND_LINES = 60;
const MOST_EXPECTING = 20;

function inBlock({ code, line, lead }: Block, remark: string): Command[] {
  const rows = code.split('\n').map((row) => row.trimEnd());
  const labelled = lead?.role === 'run';
  const prompted = rows.some((row) => row.startsWith('$ '));
  // The lines of a script lean on each other, so it is kept whole, and is then no plain check.
  if (rows.some((row) => /\$\?|^\s*(?:set \+e|trap |\w+ ?\(\) ?\{)/.test(row) && !/echo .*\$\?/.test(row)))
    return [{ line: line + 1, text: code.trim(), labelled, expected: '', remark }];
  const commands: Command[] = [];
  let scene: string[] = [];
  for (let n = 0; n < rows.length; n++) {
    const [row, at] = [(rows[n] ?? '').trim(), n];
    const last = commands.at(-1);
    if (row.startsWith('#') && last && rows[n - 1] && expectedIn(row)) last.expected = expectedIn(row);
    if (!row || row.startsWith('#') || (prompted && !row.startsWith('$ '))) continue;
    let whole = row.replace(/^\$ /, '');
    while (n + 1 < rows.length && n - at < LONGEST_COMMAND_LINES && goesOn(whole)) whole += `\n${rows[++n]}`;
    const joined = whole.replace(/ ?\\\n\s*|(?<=&&|\|)\n\s*/g, ' ');
    const cut = joined.includes('\n') ? -1 : unquoted(joined).indexOf(' #');
    const [text, comment] = cut < 0 ? [joined, ''] : [joined.slice(0, cut).trimEnd(), joined.slice(cut)];
    if (SCENE.test(text)) {
      scene = [...scene.slice(-8), text];
      continue;
    }
    // A later line that changes folder by itself was written as if from the top.
    const before = text.startsWith('cd ') ? scene.filter((each) => !each.startsWith('cd ')) : scene;
    const said = { expected: expectedIn(comment), remark: `${remark} ${comment}` };
    commands.push({ line: line + 1 + at, text: [...before, text].join(' && '), labelled, ...said });
    const moved = text.match(/^cd [^&;|]+(?= &&)/)?.[0];
    if (moved) scene = [...before, moved];
  }
  return commands;
}

function inPassage({ text, role, line }: Passage, remark: string): Command[] {
  if (role !== 'run' && (role !== 'text' || !text.includes('`'))) return [];
  const expected = expectedIn(text);
  const said = text.slice(runLabel(text)?.length ?? 0, text.length - expected.length).trim();
  const spans = spansOf(said);
  const beside = said.replace(/`[^`]*`/g, ' ');
  const common = { line, labelled: role === 'run', expected, remark: `${remark} ${beside}` };
  if (role === 'run' && spans.length === 0) return isCommand(said) ? [{ ...common, text: said, remark }] : [];
  if (role === 'text' && (!says('run', beside) || says('denies', said.split('`')[0] ?? ''))) return [];
  const isFirst = (n: number): boolean =>
    n === 0 && role === 'run' && said.startsWith('`') && !/^[*_]*(verif|check)/i.test(text);
  const commands = spans.filter((span, n) => isFirst(n) || (isCommand(span) && /\s|test$/.test(span)));
  // "`a` or `b`" offers a choice.
  return commands
    .slice(0, EITHER.test(beside) ? 1 : undefined)
    .map((span) => ({ ...common, text: span, expected: expected || beside }));
}

/** The commands of a step. An Expected line speaks of those since the one before it. */
export function commandsOf(parts: readonly (Passage | Block)[], remark: string): Command[] {
  const commands: Command[] = [];
  let [from, to] = [0, 0];
  for (const part of parts) {
    const last = commands.at(-1);
    if ('code' in part) {
      if (part.kind === 'shell') for (const command of inBlock(part, remark)) commands.push(command);
      // A bare "Expected:" leaves the saying to the block under it.
      if (part.kind === 'output' && last && /[:：]\W*$/.test(last.expected))
        last.expected += ` ${part.code.slice(0, 200)}`;
    } else if (part.role !== 'expected') {
      commands.push(...inPassage(part, remark));
    } else if (to < commands.length) {
      [from, to] = [Math.max(to, commands.length - MOST_EXPECTING), commands.length];
      for (const command of commands.slice(from)) if (!EXPECTED.test(command.expected)) command.expected = part.text;
    } else if (last && (says('beforehand', last.expected) || !/[:：]\W*\S/.test(last.expected))) {
      // "Expected before implementation" and then "Expected after" are about the same commands.
      for (const command of commands.slice(from)) command.expected = part.text;
    }
  }
  return commands;
}

/** The line with what is quoted made blank, and each position kept. */
export const unquoted = (text: string): string =>
  text.replace(/'[^']*'|"[^"]*"/g, (quoted) => '_'.repeat(quoted.length));
