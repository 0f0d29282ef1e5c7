const MASK = '[redacted]';
const SECRET_NAME = '(?:password|passwd|secret|token|(?:api|access|private|secret)[_-]?key)';

/** Each pattern's first group is kept. Names count only beside a literal, so `token = getToken()` stays readable. */
const SECRETS: readonly RegExp[] = [
  /()-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=:,\\-]{0,8000}?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g,
  /()\b(?:sk-(?:ant-|proj-)?[\w-]{20,}|[rs]k_(?:live|test)_\w{12,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,})/g,
  /()\b(?:xox[abeprs]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|(?:npm|hf)_[A-Za-z0-9]{30,}|SG\.[\w-]{16,99}\.[\w-]{16,})/g,
  /()\beyJ[\w-]{8,999}\.eyJ[\w-]{8,9999}\.[\w-]{8,}/g,
  /(hooks\.slack\.com\/services\/)[\w/]+/g,
  /(:\/\/[^\s:/@]{0,99}:)(?![$<{])[^\s/@]{1,199}(?=@)/g,
  /(\bBearer |Authorization["']?: ?["']?(?:Basic|Token) )(?=[\w.~+/-]{0,99}[\d=_])[\w.~+/=-]{8,}/gi,
  new RegExp(String.raw`(--(?:\w{1,20}-)?${SECRET_NAME}[= ]["']?)(?![-$<])[^\s"']{6,}`, 'gi'),
  new RegExp(String.raw`(${SECRET_NAME}["']? ?[:=] ?["'])(?![$<{[])[^\s"']{6,199}(?=["'])`, 'gi'),
  /((?:PASSWORD|PASSWD|SECRET|TOKEN|(?:API|ACCESS|PRIVATE|SECRET)_?KEY)=)(?![$<{["'])[^\s"'`;&]{4,}/g,
  new RegExp(
    String.raw`((?:${SECRET_NAME}|비밀번호|密码)\*{0,2} ?[:=：]\*{0,2} ?\x60?)(?=[\w!@#%+/-]{0,99}\d)[\w!@#%+/=-]{6,199}(?![\w(.[<])`,
    'gi',
  ),
];

export const redact = (text: string): string =>
  SECRETS.reduce((rest, secret) => rest.replace(secret, `$1${MASK}`), text);
