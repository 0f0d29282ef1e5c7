import { expect, test } from 'vitest';
import { redact, secretLines } from '../../src/lib/text/redact.ts';

// Built from parts, so that this file holds nothing that a scanner would take for a key.
const noise = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(9).slice(0, length);
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

test.each([
  ...[
    'sk-ant-api03-',
    'sk-proj-',
    'sk-',
    'sk_live_',
    'ghp_',
    'github_pat_',
    'glpat-',
    'xoxb-',
    'AIza',
    'npm_',
    'hf_',
    'whsec_',
    'ya29.',
  ].map((prefix) => ['use % here', prefix + noise(36)]),
  ['id=%', `AKIA${noise(16).toUpperCase()}`],
  ['cookie %', `eyJ${noise(20)}.eyJ${noise(30)}.${noise(30)}`],
  ['postgres://app:%@db.internal/shop', 'p@ss-word'],
  ['redis://:%@cache:6379', 'opensesame'],
  ['curl -H "Authorization: Bearer %"', noise(20)],
  ['curl -u admin:% localhost', 'opensesame'],
  ['deploy --api-key %', noise(12)],
  ['deploy --password=%', 'opensesame'],
  ['export DB_PASSWORD=% && run', 'opensesame'],
  ['DB_PASS="%"', 'open'],
  ['aws_secret_access_key = %', `${noise(20)}/+${noise(18)}`],
  ['{ "client_secret": "%" }', 'open-sesame'],
  ["const apiKey  = '%';", noise(12)],
  ['- **Password:** `%`', 'Tr0ub4dor&3x'],
  ['The password is %.', 'hunter22'],
  ['| API key | % |', noise(24)],
  ['DB 비밀번호: % 입니다', 'qwer1234!'],
  ['API 키는 %입니다', noise(24)],
  ['AccountKey=%;Suffix=core', `${noise(40)}==`],
  ['{\\"password\\":\\"%\\"}', 'Esc1Secret99'],
  ['mysql -uroot -p% shop', 'opensesame'],
  ['sshpass -p % ssh host', 'opensesame'],
  ['docker login -u me -p % registry', 'opensesame'],
  ['Set-Cookie: %', `session=${noise(24)}; HttpOnly`],
  ['Server=x;User Id=sa;Pwd=%;', 'opensesame'],
  ['host=db password=% user=me', 'opensesame'],
  ['<db:password>%</db:password>', 'opensesame'],
  ['<add key="ApiKey" value="%"/>', noise(20)],
  ['- name: DB_PASSWORD\n  value: %', 'opensesame'],
  ['DD_APP_KEY=%', '0123456789abcdef'.repeat(2)],
  ['MAPS_KEY: %', noise(24)],
  ['password: %', 'opensesame'],
  ['+++ b/db.yml\n+    password: %\r\n', 'OpenSesame'],
  ['spring.datasource.password=%', 'opensesame'],
  ['[client]\npassword = %', 'opensesame'],
  ['PASSPHRASE="%"', 'open the big door'],
  ['machine h login me password %', 'opensesame'],
  ["CREATE USER a IDENTIFIED BY '%';", 'opensesame'],
  ['https://%@example.com/repo.git', noise(32)],
  ['config["password"] = "%"', 'opensesame'],
  ['https://hooks.slack.com/services/%', `T01/B02/${noise(24)}`],
])('redacts %s', (around, secret) => {
  const clean = redact(around.replace('%', secret));
  expect(clean).toBe(around.replace('%', '[redacted]'));
  expect(redact(clean)).toBe(clean);
});

test('colours do not hide a secret', () => {
  expect(redact("password: \x1b[32m'opensesame'\x1b[39m")).toBe("password: '[redacted]'");
  expect(redact(`\x1b[31mghp_${noise(36)}\x1b[0m`)).toBe('[redacted]');
});

test('a private key goes whole, in a file, a diff or a string, and the lines after it keep their numbers', () => {
  const lines = [pem('BEGIN'), noise(64), noise(64), 'aB3=', pem('END')];
  expect(redact(`a\n${lines.join('\n')}\nb`)).toBe('a\n[redacted]\n\n\n\n\nb');
  expect(redact(lines.map((line) => `+${line}`).join('\n'))).toBe('+[redacted]\n\n\n\n');
  expect(redact(`"${lines.join('\\n')}"`)).toBe('"[redacted]"');
  expect(redact(`${lines.slice(0, 3).join('\n')}\n… cut`)).toBe('[redacted]\n\n\n… cut');
  expect(secretLines(`a\r\n${lines.join('\r\n')}\r\ntoken=${noise(20)}`)).toEqual([2, 7]);
});

test.each([
  '+  const token = getToken(request);',
  '+  const token = tokens[0];',
  '+  password: string;',
  '+  secret: Uint8Array,',
  '+  apiKey: process.env.S3_API_KEY,',
  '+  const token = token2;',
  '+  const secret = sha256(input);',
  '+  token = oauth2Client.token',
  '+  const accessToken = oauth2Token;',
  "+  { token: 'identifier' }",
  "+  password: 'Password',",
  "+  const API_KEY = 'OPENAI_API_KEY';",
  '+  if (TOKEN==expected) return;',
  '+  API_KEY=os.environ["API_KEY"]',
  '+  max_token: 128000',
  '+  headers.Authorization = `Bearer ${token}`;',
  '+  password: candidate,',
  '+  password: SecretStr',
  '+    password = candidate',
  '+    connect(user=name, password=candidate)',
  '+++ b/login.py\n+password = candidate\n+    password: Credential\n',
  "+const CACHE_KEY = 'user-preferences-v2';",
  '+  <Password>{value}</Password>',
  '+  headers.cookie = `session=${id}`;',
  'mysql -u root -p shop',
  'mysql --port=3306 shop',
  'pwd: /home/me/shop',
  '\x1b[32mpassword: string\x1b[0m',
  'GITHUB_TOKEN=$GITHUB_TOKEN',
  'API_KEY=your-key-here',
  'password: <PASSWORD>',
  'Pass the --token option to log in.',
  'Use Bearer authentication.',
  'class="sk-folding-cube-with-long-name"',
  'task-2026-01-02-add-the-new-thing',
  'https://example.com:8080/a@b and git@example.com:me/repo.git',
  `if (text.startsWith('${pem('BEGIN')}')) return parse(text);`,
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'The token is SHA-256 hashed. The password is bcrypt-hashed.',
])('leaves %s', (text) => expect(redact(text)).toBe(text));

// A quadratic pattern would need hours for these, and the test would time out.
test.each([
  'sk-',
  'eyJa-',
  'token=',
  'password: a',
  '://a:',
  'curl ',
  'mysql ',
  '<token ',
  'name: ',
  'a;',
  'Bearer ',
  '--token ',
  'TOKEN=a.',
  `${pem('BEGIN')}\n`,
  ' ',
  'a',
])('gets through a megabyte of %j', (piece) =>
  expect(redact(`${piece.repeat(1e6 / piece.length)}\nend`)).toMatch(/\nend$/),
);
