import { names, readArguments } from '../../../lib/shell/options';
import { programName } from '../../../lib/shell/unwrap';
import { type Call, type Family, type Finding, table } from '../call';

const mailAndChat = table('message', 'sends something to other people', [
  ['sendmail msmtp ssmtp swaks sendemail sendEmail slackcat telegram-send apprise wall', '', { unless: '-b[ptv]' }],
  ['mail mailx s-nail mutt neomutt', '\\S+', { unless: '-f|-H' }],
  [
    'slack slack-cli discord signal-cli himalaya ntfy toot t twurl resend mailgun postmark sendgrid',
    '(\\S+ )?(send|post|pub|publish|chat\\.postMessage|update)',
  ],
  ['aws', '(ses|sesv2|sqs|pinpoint\\S*) send-\\S+'],

  ['twilio', '\\S+:(create|remove)'],
  ['stripe', '\\S+ (create|cancel|capture|confirm|pay|send_invoice)|post'],
  ['jira linear', 'issue (create|comment|delete)'],
]);

const appleScript: Family = ({ program, args }) => {
  const script = program === 'osascript' ? args.join(' ') : '';
  return /application "(Messages|Mail)"/.test(script) && /\bsend\b/.test(script)
    ? [{ action: 'message', does: 'sends something to other people' }]
    : [];
};

const FORGE: readonly (readonly [RegExp, Finding['action'], string])[] = [
  [/^(pr|mr) (merge|accept)\b/, 'merge', 'merges a pull request'],
  [
    /^(pr|mr|issue) (comment|review|note|close|approve|transfer)\b|^issue (create|new)\b/,
    'message',
    'posts where other people are notified',
  ],
  [
    /^(?!alias|extension|cache|config)[\w-]+ (delete|delete-asset|archive|transfer|remove)\b/,
    'destroy',
    'removes something from the forge',
  ],
];

function forgeApi(call: Call): Finding[] {
  const { has, values, operands } = readArguments(
    call.args,
    '-X --method -f -F --field --raw-field -H --header -q --jq -t --input',
  );
  const method =
    values('-X --method').at(-1)?.toUpperCase() ?? (has('-f -F --field --raw-field --input') ? 'POST' : 'GET');
  const graphql = operands[1] === 'graphql';
  const writes = graphql ? call.args.some((word) => /query=\s*mutation\b/.test(word)) : !READING.test(method);
  const action = /\/merges?$/.test(operands[1] ?? '') ? 'merge' : method === 'DELETE' ? 'destroy' : 'message';
  return writes ? [{ action, does: `writes to the forge's API` }] : [];
}

const forges: Family = (call) => {
  if (!/^(gh|glab|tea|hub)$/.test(call.program)) return [];
  if (call.args[0] === 'api') return forgeApi(call);
  const { operands, has } = readArguments(
    call.args,
    '-R --repo -b --body -t --title --subject -F --body-file -m -c --comment',
  );
  const [, action, does] = FORGE.find(([pattern]) => pattern.test(operands.slice(0, 2).join(' '))) ?? [];
  // With another repository named, the number alone would not say which.
  const target = has('-R --repo') ? undefined : operands[2]?.replace(/^#/, '');
  return action && does && !has('--disable-auto --web') ? [{ action, does, target }] : [];
};

const READING = /^(GET|HEAD|OPTIONS|PROPFIND)$/;
const LOCAL = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|host\.docker\.internal|.*\.(localhost|test)|)$/;
/** These take a POST and change nothing. */
const QUERY_PATH = /\/(_m?search|_count|search|query)\/?(\?|$)/;

const CURL_BODY =
  '-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form --form-string -T --upload-file';
const CURL_VALUED = `${CURL_BODY} -X --request -H --header -o --output -u --user -A --user-agent -b --cookie -c --cookie-jar -e
  -m --max-time --connect-timeout -w --write-out -x --proxy --retry --retry-delay --cacert --cert -E --key -K -D --resolve --url
  --unix-socket --mail-from --mail-rcpt --oauth2-bearer --aws-sigv4`;

function request({ program, args, input, from }: Call): { method: string; urls: readonly string[] } | undefined {
  if (program === 'curl') {
    const { has, values, operands } = readArguments(args, CURL_VALUED);
    const sends = has(CURL_BODY) && !has('-G --get');
    return {
      method: values('-X --request').at(-1) ?? (sends ? 'POST' : 'GET'),
      urls: [...operands, ...values('--url')],
    };
  }
  if (program === 'wget') {
    const valued = '--method --post-data --post-file --body-data --body-file --header -O -o -P --user --password';
    const { has, values, operands } = readArguments(args, valued);
    return { method: values('--method').at(-1) ?? (has('--post-data --post-file') ? 'POST' : 'GET'), urls: operands };
  }
  if (!/^(https?|xhs?|curlie)$/.test(program)) return undefined;
  const { has, operands } = readArguments(args, '-a --auth -A -o --output --session -p --print');
  if (has('--offline')) return undefined;
  const named = /^(get|head|options|post|put|patch|delete)$/i.test(operands[0] ?? '');
  const [url = '', ...items] = operands.slice(named ? 1 : 0);
  const sends = input !== undefined || from !== undefined || items.some((item) => /^[\w.[\]-]+(:?=(?!=)|@)/.test(item));
  return { method: named ? (operands[0] ?? '') : sends ? 'POST' : 'GET', urls: [url] };
}

const hostOf = (url: string): string =>
  /^(?:\w+:\/\/)?(?:[^/@]*@)?(\[[^\]]*\]|[^/:?#]*)/.exec(url)?.[1]?.toLowerCase() ?? url;

const http: Family = (call) => {
  const { method: given = 'GET', urls = [] } = request(call) ?? {};
  const method = given.toUpperCase();
  if (READING.test(method)) return [];
  const asksOnly = (url: string): boolean =>
    method === 'POST' &&
    (QUERY_PATH.test(url) ||
      (/graphql\/?$/.test(url) && call.args.some((word) => /"query" ?: ?" ?(query|\{)/.test(word))));
  return urls.flatMap((url): Finding[] => {
    const target = hostOf(url);
    // A search engine on this machine is still a database.
    const index = method === 'DELETE' && /:9200\/[^/]+\/?$/.test(url);
    if ((LOCAL.test(target) && !index) || asksOnly(url)) return [];
    return [{ action: method === 'DELETE' ? 'destroy' : 'message', does: `sends a ${method} to ${target}`, target }];
  });
};

const SHELLS = names('sh bash zsh dash');

const downloadedScripts: Family = ({ program, args, from }) => {
  if (!SHELLS.has(program)) return [];
  const piped =
    /^(curl|wget)$/.test(programName(from?.words[0] ?? '')) && (args.length === 0 || /^-s?$/.test(args[0] ?? ''));
  const substituted = args.some((word) => /^[$<]\((curl|wget) /.test(word));
  return piped || substituted ? [{ action: 'run', does: 'runs a script from the network that nobody has read' }] : [];
};

export const networkRisks = [appleScript, downloadedScripts, forges, http, mailAndChat];
