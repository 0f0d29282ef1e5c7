const MASK = '[redacted]';
const NAME =
  '(?:pass(?:word|wd|phrase)|pwd|[_.-]pass|secret|token|(?:api|app|access|private|secret|account|auth|signing|encryption|master|license|subscription)[_ -]?key(?:_base)?)';
const PASSWORD = '(?:pass(?:word|wd|phrase)|pwd|[_.-]pass|secret)';
const LOCAL_NAME = '(?:비밀 ?번호|암호|토큰|시크릿|(?:API|비밀) ?키|密码|密钥|パスワード)';

/** Stand-ins that documents and examples use in place of a value. */
const STAND_IN =
  /^(?:[$<{[%*(]|\.{3}|…|x{4}|(?:your|my|example|sample|dummy|fake|placeholder)(?:[_-]|$)|(?:changeme|redacted|password|secret|token|string|true|false|null|none|undefined|required|optional)$)/i;
/** A member, or the name of a variable or a setting, refers to a secret without being one. */
const REFERENCE = /^(?:[A-Za-z_$][\w$]{0,24}(?:\.[A-Za-z_$][\w$]{0,40})+(?:[-+]\d)?|[A-Z]+(?:_[A-Z][A-Z\d]*)+)$/;
/** Names with a digit in them: `token2`, `oauth2Token`, `Uint8Array`, `SHA-256`. */
const IDENTIFIER =
  /^[A-Za-z_]{0,30}(?:\d{1,2}[A-Za-z_]{0,30})?(?:token|key|secret)\d?$|^[a-z]{0,30}[pP]assword[12]$|^(?:uint|int|base|sha|bytes|utf|aes|rsa|hs|rs|oauth|argon)-?\d{1,4}[a-z-]{0,12}$/i;

const anyValue = (): boolean => true;
const isValue = (value: string): boolean => !STAND_IN.test(value);
const hasDigit = (value: string): boolean => /\d/.test(value);
/** `token: 'identifier'` and `password: 'Password'` are ordinary code. */
const isLiteral = (value: string, name: string): boolean =>
  isValue(value) &&
  !REFERENCE.test(value) &&
  !/^\.{0,2}\//.test(value) &&
  !(/token\W*$/i.test(name) && /^\D{0,19}$/.test(value));
/** Without quotes it may be a variable, a type or a count, unless it looks generated. */
const isGenerated = (value: string, name: string): boolean =>
  isLiteral(value, name) &&
  hasDigit(value) &&
  !IDENTIFIER.test(value) &&
  !(/^[\d_]+$/.test(value) && !/pass|비밀|암호|密码|パス/i.test(name));

/** Letters alone are a password unless they are a type, a state, or a variable named after what it holds. */
const isWord = (value: string): boolean =>
  isValue(value) &&
  !/^(?:.*(?:pass(?:word|wd)|pwd|secret(?:str)?)|\w*(?:hash(?:ed)?|field|input|value|type|string)|bytes|text|bool(?:ean)?|number|unknown|never|object|varchar|empty|missing|invalid|incorrect|wrong|hidden|(?:un)?(?:set|changed)|(?:en|dis)abled|expired|failed|passed|prompt|await|write|read|inherit)$/i.test(
    value,
  );
/** Long and mixed, as a key is and a name is not. */
const isRandom = (value: string): boolean =>
  isValue(value) && (value.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0) >= 3;

/** `inSource`: the text is a program's, where a word with no quotes is a variable. */
type IsSecret = (value: string, kept: string, inSource: boolean) => boolean;

/**
 * Each pattern has two groups: what is kept, and the secret. Every repeat is bounded or ends the pattern, and a token
 * is tried only at its start, so time is linear in the text.
 */
const secretPatterns = (): (readonly [RegExp, IsSecret])[] => [
  [
    /()(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\s"'+>,-]|\\[nr]){1,40}(?:[A-Za-z\d+/=]{16,}|(?:Proc-Type|DEK-Info|Version): [\w, .-]{1,80})){1,400}(?:(?:[\s"'+>,-]|\\[nr]|[A-Za-z\d/=]){0,80}?-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)?)/g,
    anyValue,
  ],
  [
    /()(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s{1,4}[A-Za-z\d+/=\s]{1,200}-----END [A-Z ]{0,20}PRIVATE KEY-----)/g,
    anyValue,
  ],
  [/()(?<![\w-]{2})\b(sk-[\w-]{20,})/g, (value) => /[\dA-Z]|^sk-(?:ant|proj)-|[a-z]{20}/.test(value)],
  [
    /()\b([rs]k_(?:live|test)_\w{12,}|whsec_\w{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt)-[\w-]{16,}|(?:xox[abeprs]|xapp)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}|(?:npm|hf|gsk|sbp|shpat|dop_v1|lin_api)_[A-Za-z\d]{30,}|xai-[A-Za-z\d]{40,}|pypi-AgE[\w-]{30,}|hvs\.[\w-]{24,}|dckr_pat_[\w-]{20,}|AGE-SECRET-KEY-1[A-Z\d]{50,}|SG\.[\w-]{16,99}\.[\w-]{16,}|\d{8,10}:AA[\w-]{33})/g,
    anyValue,
  ],
  [/()(?<![\w-])(eyJ[\w-]{8,999}\.eyJ[\w-]{8,9999}\.[\w-]{8,})/g, anyValue],
  [/(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)([\w/-]{12,})/g, anyValue],
  [/(:\/\/[^\s:/@]{0,99}:)([^\s/]{1,199})(?=@[\w[])/g, (value) => !/^[$<{[%*]|^pass(word)?$/i.test(value)],
  [
    /(\bBearer |Authorization["']?: ?["']?(?:Basic|Token) )([\w.~+/=-]{8,})/gi,
    (value) => isValue(value) && !REFERENCE.test(value) && /[\d=]|^.{24}/.test(value),
  ],
  [/(:\/\/)(\w{20,199})(?=@\w)/g, isRandom],
  [
    /(\b(?:set-)?cookie\\?["']?: ?\\?["']?)([\w.-]{1,60}=[^\r\n"'\\`]{8,4000})/gi,
    (value) => !/[$]\{|\[redacted/.test(value) && /=[\w%.+/-]{12}/.test(value),
  ],
  [
    /(\b(?:(?:mysql|mariadb)\w{0,9} (?:[^\n|;&]{0,200}? )?-p|sshpass -p ?|(?:(?:docker|podman|az|oc) login|mongo\w{0,9}) (?:[^\n|;&]{0,200}? )?-p |redis-cli (?:[^\n|;&]{0,200}? )?-a )["']?)([^\s"'`-][^\s"'`]{2,})/g,
    isValue,
  ],
  [/(\b(?:IDENTIFIED (?:WITH \w{1,40} )?BY|(?:WITH|LOGIN|ENCRYPTED) PASSWORD) ')([^'\n]{3,200})(?=')/gi, isValue],
  [/(\blogin \S{1,99}\s{1,9}password )(\S{4,200})(?=\r?$)/gm, isValue],
  [
    new RegExp(
      String.raw`(<[\w:.-]{0,40}?${NAME}(?: [^<>\n]{0,99})?>(?:<!\[CDATA\[)?)([^\s<>\]]{4,999})(?=<\/|\]\])`,
      'gi',
    ),
    isLiteral,
  ],
  // The name and the value as two fields, as in Kubernetes and in XML settings.
  [
    new RegExp(
      String.raw`(\b(?:name|key)"?[:=] ?["']?[\w.:-]{0,40}?${NAME}["']?,?[\s+-]{1,40}"?value"?[:=] ?["']?)([^\s"']{4,999})`,
      'gi',
    ),
    isLiteral,
  ],
  [/(\bcurl [^\n]{0,200}?(?:-u|--user) ["']?[^\s:]{1,99}:)([^\s"']{4,})/g, isValue],
  [
    new RegExp(String.raw`(--(?:\w{1,20}-)?${NAME}[= ]["']?)([^\s"'\x60-][^\s"'\x60]{5,})`, 'gi'),
    (value, kept) => isValue(value) && !REFERENCE.test(value) && (!kept.endsWith(' ') || /[^A-Za-z.,]/.test(value)),
  ],
  [
    new RegExp(
      String.raw`(${NAME}(?:\\{0,3}["'])?\]?(?:: ?(?:string|str))?[ \t]{0,9}(?::=|=>|[:=])[ \t]{0,9}(?:b|\\{1,3})?["'])([^\s"']{5,998}[^\s"'\\])(?=\\{0,3}["'])`,
      'gi',
    ),
    isLiteral,
  ],
  [
    /((?:PASS(?:WORD|WD|PHRASE)|_PASS|SECRET)=["'])([^\n"'$]{4,200})(?=["'](?:\s|$))/g,
    (value) => isValue(value) && /^\w.* /.test(value),
  ],
  [/((?:[A-Z]_(?:KEY|AUTH|SALT|CREDENTIALS?)|\b_auth|-key-data)["']?(?: ?= ?|: )["']?)([\w+/=-]{16,})/g, isRandom],
  [
    /((?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|TOKEN|(?:API|ACCESS|PRIVATE|SECRET)_?KEY(?:_BASE)?)=["']?)([^\s"'`;&=][^\s"'`;&]{3,})/g,
    (value) => isValue(value) && !REFERENCE.test(value) && !/^[\w.]{1,60}[([]/.test(value),
  ],
  [
    new RegExp(
      String.raw`((?:${NAME}|${LOCAL_NAME}|[?&]sig)\*{0,2}(?:[ \t]{0,9}[:=：|]|[은는]| is)\*{0,2}[ \t]{0,9}\x60?)([\w!@#%+/~^](?:[\w!@#$%^*+/=~.-]|&(?![\w-]{1,30}=|&)){4,998}[\w!@#$%+/=~])(?![\w(.[<]\w|[\w([<])`,
      'gi',
    ),
    isGenerated,
  ],
  // A setting on a line of its own. Code would end in a comma or a bracket, or indent its assignment.
  [
    new RegExp(
      String.raw`(^[+-]?(?:[ \t]{0,40}(?:- )?(?:[\w.-]{0,40}| ?\w{1,20} )${PASSWORD}: {1,9}| ?(?!self\.|this\.)[\w.-]{0,40}${PASSWORD} {0,9}= {0,9}))([\p{L}!@#%^*-]{4,200})(?=[ \t]{0,9}(?:\r?$| #))`,
      'gimu',
    ),
    (value, _, inSource) => !inSource && isWord(value),
  ],
  // One pair among others: in a connection string, a query or a log line.
  [
    new RegExp(
      String.raw`((?:[^\s,(] |[;?&"'])[\w.-]{0,40}?${PASSWORD}=)([\p{L}\d!@#%^*-]{4,200})(?=[;&"']| [\w-]|\r?$)`,
      'gimu',
    ),
    isWord,
  ],
];

/** Every pattern above needs one of these. Compiling them all would cost a hook milliseconds for one short line. */
const HINT =
  /:\/\/|[^\s -~]|[\w-]{15}|auth|cookie|curl|pwd|salt|credential|bearer|mysql|maria|mongo|redis|login|identified|pass|secret|token|key|sig|eyJ|\.com\//i;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours begin with one.
const COLOUR = /(?:\x1b|\\u001b)\[[\d;]{0,30}[mK]/g;
const SOURCE_DIFF =
  /^\+\+\+ .{1,999}\.(?:[cm]?[jt]sx?|pyi?|rb|go|rs|java|kts?|swift|cs|c|cpp|h|php|exs?|scala|dart|lua|vue|svelte|graphql|prisma)\s/;

let patterns: ReturnType<typeof secretPatterns> | undefined;

/** A secret that spans lines leaves as many lines, so that line numbers in a diff or a plan stay true. */
function masked(text: string): string {
  const inSource = SOURCE_DIFF.test(text);
  patterns ??= secretPatterns();
  return patterns.reduce(
    (rest, [pattern, isSecret]) =>
      rest.replace(pattern, (whole, kept: string, value: string) =>
        isSecret(value, kept, inSource) ? kept + MASK + value.replace(/[^\r\n]+/g, '') : whole,
      ),
    text,
  );
}

/** Colours can stand between a name and its value, so they go from a text that holds a secret. */
export function redact(text: string): string {
  if (!HINT.test(text)) return text;
  const plain = text.replace(COLOUR, '');
  const clean = plain
    .split(/^(?=\+\+\+ )/m)
    .map(masked)
    .join('');
  return clean === plain ? text : clean;
}

/** The line on which each secret begins. */
export function secretLines(text: string): number[] {
  const before = text.split(/\r\n?|\n/);
  return redact(text)
    .split(/\r\n?|\n/)
    .flatMap((line, n) => (line !== before[n] && line.includes(MASK) ? [n + 1] : []));
}
