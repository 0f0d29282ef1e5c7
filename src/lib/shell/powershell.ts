import { type PsWord, respell } from './cmdlets';

const MAX_NESTING = 32;
const MAX_LINE_CHARS = 1_000_000;
const SPACE = /(?:[^\S\r\n]|`\r?\n|<#[\s\S]*?#>|#.*)+/y;
const VARIABLE = /\$(?:\{([^}]*)\}|((?:\w+:(?=\w))?\w+))/y;
const KEYWORD =
  /^(if|elseif|else|try|catch|finally|while|do|for|foreach|foreach-object|%|switch|function|icm|invoke-command)$/i;
const KNOWN: Readonly<Record<string, string>> = {
  userprofile: 'HOME',
  home: 'HOME',
  pwd: 'PWD',
  temp: 'TMPDIR',
  tmp: 'TMPDIR',
};

const literal = (text: string): PsWord => ({
  text,
  posix: /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`,
});
const expansion = (text: string): PsWord => ({ text, posix: `"${text}"` });
const glued = (parts: readonly PsWord[]): PsWord => ({
  text: parts.map(({ text }) => text).join(''),
  posix: parts.map(({ posix }) => posix).join('') || "''",
});

/** PowerShell's names ignore case. */
const variableName = (name: string): string =>
  name.replace(/^(env:)?(?:\w+:)?(.*)/i, (_, env, own: string) => {
    const lower = own.toLowerCase();
    return Object.hasOwn(KNOWN, lower) ? (KNOWN[lower] ?? '') : env ? own : lower.replace(/\W/g, '_');
  });

/**
 * A PowerShell line in POSIX spelling, so that one reader serves both shells. It says what the line would run and write,
 * and is never run itself. A line that cannot be read comes back as one that does not parse.
 */
export function powerShellAsPosix(source: string, outerDepth = 0): string {
  const line = source
    .replace(/[“”„]/g, '"')
    .replace(/[‘’]/g, "'")
    .replace(/(?<=\s)[–—]/g, '-');
  let at = 0;
  let depth = outerDepth;
  /** The words of the command that was read last. */
  let latest: readonly PsWord[] = [];

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const found = pattern.exec(line);
    if (found) at = pattern.lastIndex;
    return found;
  }

  /** A list of plain values stands for those values, and anything else for its output. */
  function group(): PsWord[] {
    const inner = script(')');
    const values = inner === latest.map(({ posix }) => posix).join(' ') && latest.length > 0;
    const [first, ...rest] = latest;
    if (/^join-path /.test(inner) && /^join-path$/i.test(first?.text ?? ''))
      return [
        glued(rest.filter((word) => !/^-/.test(word.text)).flatMap((word, n) => (n ? [literal('/'), word] : [word]))),
      ];
    return values && !first?.bare ? [...latest] : [expansion(`$( ${inner})`)];
  }

  function piece(quoted: boolean): PsWord | undefined {
    if (take(/\$\(/y)) return glued(group());
    const variable = take(VARIABLE);
    // A property, as in `$_.FullName`, is taken for the thing itself.
    if (variable && !quoted) take(/(?:\.\w+)+/y);
    if (variable) return expansion(`$${variableName(variable[1] ?? variable[2] ?? '')}`);
    const escaped = take(/`([^\r\n])/y)?.[1];
    if (escaped) return literal(quoted && escaped === 'n' ? '\n' : escaped);
    if (quoted && take(/""/y)) return literal('"');
    const plain = take(quoted ? /[^"`$]+|[$`]/y : /[^\s"'`$;|&(){},>]+|\$/y)?.[0];
    return plain === undefined ? undefined : literal(plain.replaceAll('\\', '/'));
  }

  function word(): PsWord {
    const here = take(/@(["'])[ \t]*\r?\n([\s\S]*?)\r?\n\1@/y);
    if (here) return literal(here[2] ?? '');
    const bare = !/^(["'$]|\d+(?![\w.-]))/.test(line.slice(at, at + 20));
    const parts: PsWord[] = [];
    for (;;) {
      const single = take(/'((?:[^']|'')*)'/y)?.[1];
      if (single !== undefined) parts.push(literal(single.replaceAll("''", "'").replaceAll('\\', '/')));
      else if (take(/"/y)) {
        for (let next = piece(true); next; next = piece(true)) parts.push(next);
        if (!take(/"/y)) throw new SyntaxError('A string is not closed.');
        parts.push({ text: '', posix: '' });
      } else {
        // Git's `stash@{0}` and `HEAD@{1}`.
        const braces = parts.length > 0 && take(/\{\d+\}/y)?.[0];
        const next = braces ? literal(braces) : piece(false);
        if (next) parts.push(next);
        else if (parts.length > 0) return { ...glued(parts), bare };
        else throw new SyntaxError('A word was expected.');
      }
    }
  }

  function command(piped: boolean): string {
    const assigned = take(/(?:\[[\w.[\]]+\])?\$([\w:]+)[ \t]*\+?=[ \t]*/y)?.[1];
    const loop = take(/foreach\s*\(\s*\$(\w+)\s+in\b/iy)?.[1];
    const items = loop ? group() : [];
    const called = take(/&(?!&)|\.(?=\s)/y);
    const [words, blocks, redirects]: [PsWord[], string[], string[]] = [[], [], []];
    for (take(SPACE); at < line.length && !/[;|&)}\r\n]/.test(line[at] ?? ''); take(SPACE)) {
      const redirect = take(/([\d*]?)(>>?)(&\d)?[ \t]*/y);
      if (redirect) {
        const target = redirect[3] ?? word().posix.replace(/^("\$null"|nul)$/i, '/dev/null');
        redirects.push(`${redirect[1]?.replace('*', '&')}${redirect[2]}${target}`);
      } else if (take(/@?\{/y)) blocks.push(script('}'));
      else if (take(/@?\(/y)) words.push(...group());
      else if (take(/,\s*/y)) words.push({ ...word(), listed: true });
      else if (!take(/--%/y)) words.push(word());
    }
    latest = words;
    const spelled = words.map(({ posix }) => posix);
    const isValue = !called && words[0] !== undefined && !words[0].bare;
    if (loop)
      return `for ${variableName(loop)} in ${items.map(({ posix }) => posix).join(' ')}; do ${blocks[0] ?? ':'}; done`;
    const isKeyword = KEYWORD.test(words[0]?.text ?? '');
    const own = isValue || isKeyword ? spelled : respell(words, piped, (code) => powerShellAsPosix(code, depth));
    // A value alone is printed, and runs nothing. Inside brackets `group` reads it.
    const prints = isValue && !assigned && !(depth > 1 && line[at] === ')');
    const text = [...(prints ? ['echo'] : []), ...own, ...redirects].join(' ');
    const value = !isValue ? `"$( ${text || ':'})"` : words.length > 1 ? `(${text})` : text;
    const whole = assigned ? `${/^env:/i.test(assigned) ? 'export ' : ''}${variableName(assigned)}=${value}` : text;
    if (blocks.length === 0 && !isKeyword) return whole;
    return `{ ${[isKeyword ? `: ${text}` : whole, ...blocks].filter(Boolean).join('; ')}; }`;
  }

  function script(closer: string): string {
    if (++depth > MAX_NESTING) throw new SyntaxError('The line is nested too deeply.');
    const parts: string[] = [];
    let joint = '';
    latest = [];
    for (;;) {
      while (take(SPACE) ?? take(/[;\r\n]+/y));
      if (at >= line.length || /[)}]/.test(line[at] ?? '')) break;
      const start = at;
      parts.push(parts.length === 0 ? '' : joint ? ` ${joint} ` : '; ', command(joint === '|') || ':');
      joint =
        take(/\s*(&&|\|\|?)|(&)/y)
          ?.slice(1)
          .join('') ?? '';
      if (at === start) throw new SyntaxError('A command was expected.');
    }
    if ((line[at++] ?? '') !== closer) throw new SyntaxError('A bracket is not matched.');
    depth--;
    return parts.join('') || ':';
  }

  try {
    if (line.length <= MAX_LINE_CHARS) return script('');
  } catch (error) {
    if (!(error instanceof SyntaxError || error instanceof RangeError)) throw error;
  }
  return `${literal(source).posix} "`;
}
