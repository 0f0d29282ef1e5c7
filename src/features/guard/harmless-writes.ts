// What one part of a line does that makes a later part harmless.
import { namedWrites } from '../../lib/shell/effects';
import { afterOptions, names } from '../../lib/shell/options';
import type { SimpleCommand } from '../../lib/shell/syntax';
import type { Call, Disk } from './call';

const COPIERS = names('cp mv cat sed awk gawk jq yq grep sort uniq head tail tr cut perl envsubst iconv');
const IF_ABSENT =
  /! (?:test |\[\[? )?-[efs] "?([^\s";]+)|-[efs] "?([^\s";]+)"?(?: \]\]?)? \|\||(?:-not|'!') "\$\( test-path (?:-\w+ )?([^\s)]+)/g;
const READ_WHOLE = /\$\( ?(?:cat|sed|awk|jq|grep) ([^()]{1,500})\)/g;

/** A file that is written only if it is absent, or from its own text, loses nothing. */
export function noteLine(line: string, cwd: string, disk: Disk): void {
  const absent = [...line.matchAll(IF_ABSENT)].map((found) => found.slice(1).join(''));
  const read = [...line.matchAll(READ_WHOLE)].flatMap(([, words = '']) => words.split(' '));
  for (const word of [...absent, ...read]) disk.spared.add(disk.locate(cwd, word.replace(/["']/g, '')));
}

export function noteNewFolders({ program, args, folder, disk }: Call): void {
  const paths = program === 'mkdir' ? afterOptions(args).map((word) => disk.locate(folder, word)) : [];
  for (const path of paths) if (!/[$`*]/.test(path) && !disk.exists(path)) disk.made.add(path);
  // Whatever is moved into a new folder is not new.
  if (program === 'mv') disk.made.clear();
}

/** A file that is copied, or read into another, may then be written over: `sed … a > b && mv b a` is an edit. */
export function noteCopies(call: Call): void {
  const { disk, folder } = call;
  const written = namedWrites(call)
    .filter(({ how }) => how === 'replace' || how === 'edit')
    .map(({ path }) => disk.locate(folder, path));
  if (written.length === 0) return;
  for (let each: SimpleCommand | undefined = call; each; each = each.from) {
    const sources = COPIERS.has(each.words[0] ?? '') ? [...each.words.slice(1), ...each.reads] : each.reads;
    for (const path of sources.map((word) => disk.locate(folder, word)))
      if (!written.includes(path)) disk.spared.add(path);
  }
}
