import { basename, join, relative } from 'node:path';
import { unique } from '../../../lib/list';
import { namedWrites, type Write } from '../../../lib/shell/effects';
import { afterOptions, isOption, names, readArguments } from '../../../lib/shell/options';
import type { SimpleCommand } from '../../../lib/shell/syntax';
import { braceWords } from '../../../lib/shell/variables';
import { SUPPLIED } from '../../../lib/shell/wrappers';
import { type Call, type Finding, given, type Judge, type Rule } from '../call';
import { isLitter, isOutputName, type Loss, lossAt, lossUnder } from '../paths';

const FINDERS = names('find fd fdfind');
/** These pass on some of the lines that they are given, and no others. */
const FILTERS = names('grep egrep rg sort uniq head tail tee');

const findingFor = (loss: Loss | undefined, verb: string): Finding[] =>
  loss ? [{ action: 'delete', does: `${verb} ${loss.path}, ${loss.why}`, target: loss.path }] : [];

const losing = (call: Call, words: readonly string[], whole: boolean, verb = 'deletes'): Finding[] =>
  words.flatMap(braceWords).flatMap((word) => findingFor(lossAt(call, word, whole), verb));

const losingFilesIn = (call: Call, folders: readonly string[]): Finding[] =>
  losing(call, folders, true, 'deletes files in');

/** The names that a `find` asks for, but for those that it negates or prunes. None if one of its `-o` branches takes any name. */
function wantedNames(tests: readonly string[]): string[] {
  const branches = tests
    .join('\0')
    .split(/\0-or?\0/)
    .map((branch) => branch.split('\0'));
  const acting = branches.filter((words, at) => at === branches.length - 1 || !words.includes('-prune'));
  const wanted = acting.map((words) =>
    words.filter((_, at) => /^-i?(name|path)$/.test(words[at - 1] ?? '') && !/^(!|-not)$/.test(words[at - 2] ?? '')),
  );
  return wanted.every((each) => each.length > 0) ? wanted.flat() : [];
}

function foundLoss(call: Call, [program, ...args]: readonly string[]): Finding[] {
  if (program !== 'find') {
    const exec = args.findIndex((word) => /^(-[xX]|--exec)/.test(word));
    const own = exec > 0 ? args.slice(0, exec) : args;
    const { operands, values } = readArguments(own, '-e --extension -t --type -E --exclude -d');
    const wanted = [...values('-e --extension').map((end) => `*.${end}`), ...operands.slice(0, 1)];
    return wanted.some(isLitter) ? [] : losingFilesIn(call, operands.length > 1 ? operands.slice(1) : ['.']);
  }
  const rest = args.slice(args.findIndex((word) => !/^-[HLPE]$/.test(word)));
  const first = rest.findIndex((word) => isOption(word) || word === '(' || word === '!');
  const starts = first === 0 ? ['.'] : rest.slice(0, first < 0 ? undefined : first);
  const wanted = wantedNames(rest);
  const isOutput = (name: string): boolean => isOutputName(name) || (name === 'bin' && wanted.includes('obj'));
  const spare = rest.includes('-empty') || (wanted.length > 0 && wanted.every(isOutput));
  // Litter may go from anywhere in the project, and scratch files by name, but neither from anywhere else.
  const isHarmless = (start: string): boolean => {
    const tried = spare ? ['x.tmp'] : /^\/tmp\/?$/.test(start) ? wanted : [];
    return tried.length > 0 && tried.every((name) => !lossAt(call, `${start}/${name}`, true));
  };
  const risky = starts.filter((start) => !isHarmless(start));
  return losingFilesIn(call, risky);
}

/** What goes when the paths come from another command. */
function suppliedLoss(call: Call): Finding[] {
  let source: SimpleCommand | undefined = call.from;
  while (source && FILTERS.has(source.words[0] ?? '') && source.from) source = source.from;
  const [program = '', ...args] = source?.words ?? [];
  if (source && FINDERS.has(program)) return foundLoss(call, source.words);
  const listed = program === 'ls' || program === 'echo' ? afterOptions(args) : [];
  if (listed.length > 0) return losing(call, listed, true);
  return [{ action: 'delete', does: 'deletes whatever another command lists' }];
}

/** An archiver may delete what it has packed. */
const packing: Judge = (call) =>
  namedWrites(call).flatMap(({ how, path }) => (how === 'remove' ? losing(call, [path], true) : []));

const removal: Judge = (call) => {
  const { operands, has } = readArguments(call.args, call.program === 'shred' ? '-n -s' : '', { shortened: true });
  const whole = has('-r -R --recursive') || /^(rimraf|del-cli)$/.test(call.program);
  return unique(operands).flatMap((word) => {
    if (word.includes(SUPPLIED) || (call.from && /^\$\{?\w+\}?$/.test(word))) return suppliedLoss(call);
    const [, listing] = /^\$\(((?:find|ls|git) [^$`]*)\)$/.exec(word) ?? [];
    const words = listing?.split(' ').map((each) => each.replace(/^['"]|['"]$/g, ''));
    return words ? suppliedLoss({ ...call, from: { ...call, words, from: undefined } }) : losing(call, [word], whole);
  });
};

const DEVICE = /^\/dev\/(r?disk|[shv]d[a-z]|xvd|nvme|mmcblk|mapper\/|md\d)/;
const SETTINGS = /^(\/etc\/|(~|\$HOME|\$\{HOME\})\/\.(ssh\/|aws\/|kube\/|gitconfig|\w*rc$|\w*profile$))/;

/** The files that a write lands on. A copy into a folder takes its source's name, and a folder brings all it holds. */
function landings({ disk, folder, program, args }: Call, { path, source }: Write): string[] {
  const target = disk.locate(folder, path);
  if (source === undefined || !disk.exists(`${target}/.`)) return [target];
  const merges = /(^|\/)\.$/.test(source) || args.includes('-T') || (program === 'rsync' && source.endsWith('/'));
  const named = disk.locate(folder, source);
  return [named, ...disk.matching(named)].flatMap((from) => {
    const to = merges ? target : join(target, basename(from));
    if (!disk.exists(`${to}/.`)) return [to];
    return disk.filesIn(from, isLitter).map((file) => join(to, relative(from, file)));
  });
}

/** Emptying a file, or writing over a disk or the user's settings, is judged as deleting it, even where it is not seen. */
const overwriting: Judge = (call) => {
  const { program, args, overwrites } = call;
  const writes = namedWrites(call);
  if (writes.length === 0) return undefined;
  const empties = /^(:|true||truncate|dd)$/.test(program) || (/^(cat|cp)$/.test(program) && args[0] === '/dev/null');
  const isBlunt = (path: string): boolean =>
    empties || DEVICE.test(path) || (overwrites.includes(path) && SETTINGS.test(path));
  const voided = program === 'mv' && args.at(-1) === '/dev/null';
  return writes.flatMap((write): Finding[] => {
    if (write.how !== (voided ? 'move' : 'replace')) return [];
    if (voided || isBlunt(write.path)) return losing(call, [write.path], false, 'overwrites');
    return call.remote ? [] : landings(call, write).flatMap((path) => findingFor(lossUnder(call, path), 'overwrites'));
  });
};

const copying: Judge = (call) => {
  const { operands, has } = readArguments(call.args, '-e -i -F --exclude --include --rsh --filter --exclude-from');
  const last = operands.at(-1) ?? '';
  if (operands.length < 2 || (call.program === 'rsync' && has('-n --list-only'))) return [];
  const [, host, path = ''] = /^(?:[^/@:]+@)?([^/:]+):(.*)/.exec(last) ?? [];
  const mirrors = given(call, '--del(ete.*)?');
  if (host && (mirrors || !path.startsWith('/tmp')))
    return [{ action: 'deploy', does: `overwrites files on ${host}`, target: host }];
  return mirrors && losingFilesIn(call, [last]);
};

/** A recursive change of owner or mode forgets the old ones. */
const permissions: Judge = (call) => {
  const { operands, has } = readArguments(call.args);
  const wide = operands.slice(1).filter((word) => /^(\/[\w*]*|~|\$HOME)\/?$/.test(word));
  return has('-R --recursive') && losing(call, wide, true, 'resets the permissions of all in');
};

export const fileRules: readonly Rule[] = [
  ['robocopy', (call) => given(call, '/(MIR|mir|PURGE|purge)') && losingFilesIn(call, call.args.slice(1, 2))],
  ['rsync scp', copying],
  ['*', overwriting],
  ['chmod chown chgrp', permissions],
  // `rmdir` takes only empty folders, and `trash` keeps a copy.
  ['rm unlink shred srm rimraf del-cli', removal],
  ['find', (call) => call.args.includes('-delete') && foundLoss(call, call.words)],
  ['tar gtar bsdtar zip', packing],
];
