import { readArguments } from '../../../lib/shell/options';
import { programName } from '../../../lib/shell/unwrap';
import { type Call, type Finding, type Judge, type Rule, table } from '../call';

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

const appleScript: Judge = ({ args }) => {
  const sends = /application "(Messages|Mail)"/.test(args.join(' ')) && /\bsend\b/.test(args.join(' '));
  return sends && { action: 'message', does: 'sends something to other people' };
};

const MERGES = /^(pr|mr) (merge|accept)\b/;
const POSTS = /^(pr|mr|issue) (comment|review|note|close|approve|transfer)\b|^issue (create|new)\b/;
const REMOVES = /^(?!alias|extension|cache|config)[\w-]+ (delete|delete-asset|archive|transfer|remove)\b/;

const forgeApi: Judge = (call) => {
  const valued = '-X --method -f -F --field --raw-field -H --header -q --jq -t --input';
  const { has, values, operands } = readArguments(call.args, valued);
  const method =
    values('-X --method').at(-1)?.toUpperCase() ?? (has('-f -F --field --raw-field --input') ? 'POST' : 'GET');
  const graphql = operands[1] === 'graphql';
  const writes = graphql ? call.args.some((word) => /query=\s*mutation\b/.test(word)) : !READING.test(method);
  const action = /\/merges?$/.test(operands[1] ?? '') ? 'merge' : method === 'DELETE' ? 'destroy' : 'message';
  return writes && { action, does: `writes to the forge's API` };
};

const forges: Judge = (call) => {
  if (call.args[0] === 'api') return forgeApi(call);
  const valued = '-R --repo -b --body -t --title --subject -F --body-file -m -c --comment';
  const { operands, has } = readArguments(call.args, valued);
  if (has('--disable-auto --web')) return undefined;
  const command = operands.slice(0, 2).join(' ');
  // With another repository named, the number alone would not say which.
  const target = has('-R --repo') ? undefined : operands[2]?.replace(/^#/, '');
  if (MERGES.test(command)) return { action: 'merge', does: 'merges a pull request', target };
  if (POSTS.test(command)) return { action: 'message', does: 'posts where other people are notified', target };
  return REMOVES.test(command) && { action: 'destroy', does: 'removes something from the forge', target };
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
    const implied = has(CURL_BODY) && !has('-G --get') ? 'POST' : 'GET';
    return { method: values('-X --request').at(-1) ?? implied, urls: [...operands, ...values('--url')] };
  }
  if (program === 'wget') {
    const valued = '--method --post-data --post-file --body-data --body-file --header -O -o -P --user --password';
    const { has, values, operands } = readArguments(args, valued);
    return { method: values('--method').at(-1) ?? (has('--post-data --post-file') ? 'POST' : 'GET'), urls: operands };
  }
  const { has, operands } = readArguments(args, '-a --auth -A -o --output --session -p --print');
  if (has('--offline')) return undefined;
  const named = /^(get|head|options|post|put|patch|delete)$/i.test(operands[0] ?? '');
  const [url = '', ...items] = operands.slice(named ? 1 : 0);
  const sends = input !== undefined || from !== undefined || items.some((item) => /^[\w.[\]-]+(:?=(?!=)|@)/.test(item));
  return { method: named ? (operands[0] ?? '') : sends ? 'POST' : 'GET', urls: [url] };
}

const hostOf = (url: string): string =>
  /^(?:\w+:\/\/)?(?:[^/@]*@)?(\[[^\]]*\]|[^/:?#]*)/.exec(url)?.[1]?.toLowerCase() ?? url;

const http: Judge = (call) => {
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

const downloadedScripts: Judge = ({ program, args, from, input }) => {
  const readsScript =
    input === undefined && (args.length === 0 || (program.endsWith('sh') ? /^-s?$/ : /^-$/).test(args[0] ?? ''));
  const piped = readsScript && /^(curl|wget)$/.test(programName(from?.words[0] ?? ''));
  // An interpreter's later arguments are data for its script.
  const substituted = (program.endsWith('sh') ? args : args.slice(0, 1)).some((word) =>
    /^[$<]\((curl|wget) /.test(word),
  );
  return (piped || substituted) && { action: 'run', does: 'runs a script from the network that nobody has read' };
};

export const networkRules: readonly Rule[] = [
  ['osascript', appleScript],
  ['sh bash zsh dash python node ruby perl php', downloadedScripts],
  ['gh glab tea hub', forges],
  ['curl wget http https xh xhs curlie', http],
  mailAndChat,
];
