import { inputOf } from '../../../lib/shell/unwrap';
import { begins, type Call, type Finding, given, type Judge, type Rule, table } from '../call';
import { lossAt } from '../paths';

const SQL_CLIENTS = `psql pgcli mysql mycli mariadb sqlite3 sqlite litecli duckdb sqlcmd sqlplus isql usql cqlsh
  clickhouse clickhouse-client cockroach snowsql snow trino presto beeline hive spark-sql bq influx cypher-shell
  turso wrangler pscale supabase prisma heroku gcloud aws manage.py`;

const QUOTED_OR_COMMENT = /'[^']*'|(?<!\S)--(?=\s)[^\n]*|\/\*[\s\S]*?(?:\*\/|$)/g;
const NAME = String.raw`(?:if exists )?([\w."\x60[\]$]+(?: ?, ?[\w."]+)*)`;
const STATEMENTS: readonly (readonly [RegExp, string])[] = [
  [
    new RegExp(
      `^drop (?:table|database|schema|keyspace|owned by|user|role|measurement|sequence|extension|(?:materialized )?view) ${NAME}`,
      'i',
    ),
    'drops',
  ],
  [new RegExp(`^truncate (?:table )?(?:only )?${NAME}`, 'i'), 'empties'],
  [new RegExp(String.raw`^(?:with .*\) ?)?delete (?:\w+ )?from ${NAME}`, 'i'), 'deletes rows of'],
  [
    new RegExp(`^alter table ${NAME} .*?\\b(?:drop (?!constraint|default|not null|index|key|foreign)|delete )`, 'i'),
    'drops part of',
  ],
  [new RegExp(`^update ${NAME} set (?!.*\\bwhere\\b)`, 'i'), 'overwrites every row of'],
  [/^match .*\b(?:detach )?delete (\w+)/i, 'deletes'],
];

function sqlFindings(text: string): Finding[] {
  const statements = text
    .replace(/^(--\w[\w-]*=|-[ceQq](?=\w{4}))/, '')
    .replace(QUOTED_OR_COMMENT, ' ')
    .split(/;|^[ \t]*(?:go|[.\\].*)$/im)
    .map((statement) => statement.replace(/\s+/g, ' ').trim().slice(0, 4000));
  const rolledBack =
    /^(begin|start transaction)/i.test(statements[0] ?? '') &&
    /^rollback$/i.test(statements.findLast(Boolean) ?? '') &&
    !statements.some((statement) => /^(commit|drop|truncate|alter)/i.test(statement));
  if (rolledBack) return [];
  return statements.flatMap((statement) =>
    STATEMENTS.flatMap(([pattern, verb]): Finding[] => {
      const target = pattern.exec(statement.replace(/^explain analyze /i, ''))?.[1]?.replace(/["`[\]]/g, '');
      return target ? [{ action: 'drop', does: `${verb} ${target}`, target }] : [];
    }),
  );
}

/** A database in memory or in scratch space holds nothing to keep. */
function isThrowaway(call: Call): boolean {
  if (!/^(sqlite3?|duckdb)$/.test(call.program)) return false;
  const file = call.args.find((word) => !word.startsWith('-')) ?? ':memory:';
  return file === ':memory:' || (/^(\/tmp\/|\$\(mktemp|\$\{?TMPDIR)/.test(file) && !lossAt(call, file, false));
}

const FILE_THAT_DROPS = /(^|[/_.=-])(drop|truncate|wipe|reset|nuke|purge|teardown)[\w.-]{0,99}\.sql$/i;

const sql: Judge = (call) => !isThrowaway(call) && [...call.args, inputOf(call) ?? ''].flatMap(sqlFindings);

const sqlFiles: Judge = (call) => {
  const drops = !isThrowaway(call) && [...call.args, ...call.reads].some((word) => FILE_THAT_DROPS.test(word));
  return drops && { action: 'drop', does: 'runs a file that is named as if to drop data' };
};

const SQL_CALL = /\b(?:execute|executescript|exec|query|raw|\$executeRaw\w*)\((?:text\()?(["'`])(.{0,2000}?)\1/g;
const WIPING_CALL =
  /\.(delete_all|destroy_all|drop_all\(|deleteMany\((\{\})?\)|all\(\)\.delete\(|flush(all|db)\()|::truncate\(/;

/** One-liners for a console or an interpreter. A longer script on standard input is more likely an edit to a file. */
const oneLiners: Judge = ({ args }) => {
  const isCode = (word: string, at: number): boolean =>
    /^(-[cer]|--eval|--command|runner)$/.test(args[at - 1] ?? '') || word.startsWith('--execute=');
  const code = args.filter(isCode).join('\n');
  if (/:memory:|\.(replace|write\w*)\(/.test(code)) return undefined;
  if (WIPING_CALL.test(code.replace(/"[^"]*"|'[^']*'/g, ''))) return { action: 'drop', does: 'deletes stored records' };
  return [...code.matchAll(SQL_CALL)].flatMap(([, , text = '']) => sqlFindings(text));
};

const MONGO_CALL = /"[^"]*"|'[^']*'|\.(drop|dropDatabase|dropAllUsers|deleteMany|remove)\s*\(/g;
const REDIS_VALUED = /^(-[hpnaus]|--(user|pass|cacert|cert|key|cluster))$/;

const mongo: Judge = (call) => {
  const calls = [...call.args, inputOf(call) ?? ''].flatMap((code) => [...code.matchAll(MONGO_CALL)]);
  return calls.some(([, method]) => method) && { action: 'drop', does: 'deletes documents' };
};

const redis: Judge = (call) => {
  const verb = call.args.find((word, at) => !word.startsWith('-') && !REDIS_VALUED.test(call.args[at - 1] ?? ''));
  const deletesMany = /^(del|unlink)$/i.test(verb ?? '') && given(call, '\\{\\}|…');
  return (
    (deletesMany || /^flush(all|db)\b/im.test(verb ?? inputOf(call) ?? '')) && { action: 'drop', does: 'erases keys' }
  );
};

const RESETS =
  '(?:\\S+ )*?(?:app:)?(?:db|database|schema)[:_-](?:drop|reset|purge|wipe|nuke|truncate|schema:load|migrate:reset|seed:replant)\\S*';

const [TOOLS, tools] = table('drop', 'drops or overwrites stored data', [
  ['dropdb dropuser pg_dropcluster pg_resetwal', ''],
  ['pg_restore', '', { with: '-c|--clean', unless: '-l|--list|-f|--file.*' }],
  ['mongorestore mongoimport', '', { with: '--drop' }],
  ['mysqladmin mariadb-admin', 'drop'],
  ['rails rake', RESETS],
  ['manage.py django-admin', 'flush|reset_db|reset_schema|migrate \\S+ zero'],
  ['artisan sail', '(artisan )?(migrate:(fresh|reset|refresh)|db:wipe)'],
  ['console symfony', '(console )?doctrine:(database|schema):drop'],
  ['prisma', 'migrate reset'],
  ['prisma', 'db push'],
  ['drizzle-kit', 'push', { with: '--force' }],
  ['sequelize sequelize-cli typeorm mikro-orm', 'db:drop|db:migrate:undo:all|schema:(drop|fresh)'],
  ['knex', 'migrate:rollback', { with: '--all' }],
  ['alembic flask', '(db )?downgrade base'],
  ['mix', 'ecto\\.(drop|reset)'],
  ['flyway', 'clean'],
  ['mvn mvnw gradle gradlew', '(\\S+ )*(flyway:clean|flywayClean|liquibase:dropAll)'],
  ['liquibase', 'drop-?[aA]ll'],
  ['dotnet', 'ef database (drop|update 0)'],
  ['diesel sqlx dbmate goose migrate atlas wp', '(database |db |schema |site )?(drop|reset|clean|empty)'],
  ['supabase', 'db reset'],
  ['heroku', 'pg:(reset|backups:restore|copy)'],
  ['firebase', 'firestore:delete|database:(remove|set)'],
  ['bq', 'rm|truncate'],
  ['cbt', 'delete\\w+'],
  ['etcdctl', 'del|rm'],
  ['consul', 'kv delete'],
  ['influx', '(bucket )?delete'],
  ['kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh', '', { with: '--delete' }],
  ['kafka-delete-records kafka-delete-records.sh', ''],
  ['rabbitmqctl rabbitmqadmin', '(force_)?reset|(purge|delete)\\w*'],
  ['rpk nats', '\\w+ (delete|purge|rm)'],
  ['celery', 'purge'],
  ['dbt', 'run|build|seed', { with: '--full-refresh' }],
]);

/** A test environment's database is made to be dropped. */
const isForTests = (call: Call): boolean =>
  [...call.env, ...call.args].some((word) => /^(\w+_ENV|--env)=test(ing)?$/.test(word)) || begins(call, 'db:test:\\S+');

export const databaseRules: readonly Rule[] = [
  [TOOLS, (call) => !isForTests(call) && tools(call)],
  ['python node ruby php rails manage.py artisan', oneLiners],
  [SQL_CLIENTS, sql],
  [SQL_CLIENTS, sqlFiles],
  ['mongo mongosh', mongo],
  ['redis-cli valkey-cli keydb-cli', redis],
];
