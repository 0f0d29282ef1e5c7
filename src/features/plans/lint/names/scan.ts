import { names } from '../../../../lib/shell/options';
import type { Row, Snippet } from '../snippet';

export interface Use {
  readonly name: string;
  /** Its offset in the code. */
  readonly at: number;
  /** `member` is a method that is called, and `import` is a name taken from the module `from`. */
  readonly how: 'call' | 'value' | 'type' | 'member' | 'import';
  readonly from?: string;
}

/** The names in a block of code. Scopes are ignored, since a plan shows its files in pieces. */
export interface Names {
  /** Variables, parameters, functions, classes and types. */
  readonly defined: string[];
  /** Methods and properties. */
  readonly members: string[];
  readonly uses: Use[];
  /** It has syntax errors, as fragments often do. */
  broken: boolean;
}

const KEYWORDS =
  names(`abstract and as assert async await break case catch class const continue debugger declare def default del delete do
  elif else enum except export extends false finally for from function get global if implements import in infer
  instanceof interface is keyof lambda let namespace new nonlocal not null of or override pass private protected public
  raise readonly return satisfies set static super switch this throw true try type typeof var void while with yield`);
const BINDERS = names('as class const def enum for function interface lambda let namespace type var');
const TOKENS = /[rbf]{0,2}(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|`[^`]*`?|\d\w*|[A-Za-z_$][\w$]*/g;
const IMPORTS =
  /^[ \t]*(?:from (\S+) import (?:\(([^)]{0,2000})\)|(.*))|(?:import (?:type )?(?:\w+, )?|const )\{([^}]{0,2000})\} (?:from |= require\()['"]([^'"]*))/gm;

/** How far into a row its plain names are parameters, or the targets of an assignment or a loop. */
function bindingEnd({ code, parent }: Row): number {
  if (/\b(?:def|function|constructor|catch) ?[\w<>]*\($/.test(parent?.code ?? '')) return code.length;
  if (/\b(?:def|function|constructor|catch|lambda)\b/.test(code)) return code.length;
  const loops = code.includes('for ') ? Math.max(code.lastIndexOf(' in '), code.lastIndexOf(' of ')) : -1;
  return Math.max(code.indexOf(' = '), code.lastIndexOf('=>'), code.indexOf(':='), loops);
}

const opensMethod = (code: string, at: number): boolean =>
  /^(?:(?:async|static|private|public|get) )*$/.test(code.slice(0, at)) &&
  /\)(?::[^{]*)? \{/.test(code) &&
  !/=>|function|\(\{$/.test(code);

/**
 * A first look at a block's names, far quicker than loading a parser. It may take a definition for a use, so a name
 * that it finds wanting is only a reason to parse the block.
 */
export function scanNames({ rows, block }: Snippet): Names {
  const found: Names = { defined: [], members: [], uses: [], broken: false };
  for (const [, module, grouped, listed, braced, path] of block.code.matchAll(IMPORTS)) {
    for (const entry of (grouped ?? listed ?? braced ?? '').split(',')) {
      const name = entry.match(/(?:type )?([\w$]+)/)?.[1];
      if (name) found.uses.push({ name, at: 0, how: 'import', from: module ?? path ?? '' });
    }
  }
  for (const row of rows) {
    const [code = ''] = row.code.split(/[rf]?(?:"{3}|'{3})/, 1);
    const imports = /^(?:from|import) /.test(code);
    const bindsUntil = bindingEnd(row);
    let previous = '';
    for (const { 0: name, index } of code.matchAll(TOKENS)) {
      const [before, after] = [code[index - 1], code.slice(index + name.length, index + name.length + 3).trimStart()];
      const isAssigned = after[0] === '=' && after[1] !== '=';
      const isBound = before === ' ' && BINDERS.has(previous);
      previous = name;
      if (KEYWORDS.has(name) || /^\d|['"`]/.test(name)) continue;
      if (before === '.' && code[index - 2] !== '.') {
        if (isAssigned) found.members.push(name);
        else if (after[0] === '(') found.uses.push({ name, at: 0, how: 'member' });
      } else if (imports) {
        if (isBound || !/^from |\{/.test(code)) found.defined.push(name);
      } else if (isBound || isAssigned || (index < bindsUntil && !/^[(.]/.test(after) && !/^[A-Z]/.test(name))) {
        found.defined.push(name);
      } else if (
        after[0] === ':' ? code.length > index + name.length + 1 : after[0] === '(' && opensMethod(code, index)
      ) {
        found.members.push(name);
      } else {
        found.uses.push({ name, at: 0, how: after[0] === '(' || before === '<' ? 'call' : 'value' });
      }
    }
  }
  return found;
}
