import { parseShell } from '../../../lib/shell/syntax';
import { commandsIn } from '../../../lib/shell/unwrap';
import { isCommand } from './commands';

/** Every shell has these. Any other variable was set by some earlier line. */
const GIVEN = /^(?:HOME|PWD|PATH|USER|TMPDIR|SHELL|CI)$/;
const PROSE = /^(?:the|an|and|that|is|are|should|with|then|to|passes|succeeds|returns|shows|works|exists|contains)$/;
const REMOTE =
  /^(?:psql|mysql|mariadb|sqlite3|sqlcmd|mongo(?:sh)?|redis-cli|createdb|dropdb|pg_restore|alembic|flyway|liquibase|dbmate|goose|diesel|sqlx|kubectl|helm|terraform|tofu|pulumi|ansible(?:-playbook)?|aws|gcloud|az|fly(?:ctl)?|heroku|vercel|netlify|firebase|railway|wrangler|supabase|serverless|cdk|scp|rsync|twine)$/;
const ALTERS =
  /(?:^|[^a-z])(?:migrat(?:e|ions?)|makemigrations|seed(?:s|er)?|deploy|publish|release|provision|setup|bootstrap|backfill|rollback|loaddata|flush|upload|push|db|database)(?![a-z])/i;
/** What these are given is a test to run or a file to read, whatever its name. */
const ONLY_READS =
  /^(?:\S*[/:-])?(?:test(?::\S+)?|pytest|unittest|jest|vitest|mocha|rspec|phpunit|bats|nextest|build|check|clippy|vet|tsc|eslint|ruff|mypy|shellcheck|grep|rg|diff|cmp|py_compile|\[)$/;

function alters(word: string): boolean {
  if (REMOTE.test(word.replace(/^.*bin\//, ''))) return true;
  if (/\s/.test(word))
    return /\b(?:insert into|delete from|(?:drop|alter|truncate|create) table|update \w+ set)\b/i.test(word);
  return ALTERS.test(word) && !/^--release$|(?:^|\/)tests?\/|[._](?:test|spec)\.|(?:^|\/)test_/.test(word);
}

/** Whether a line may change a database, a server or a registry. */
export function changesTheWorld(line: string): boolean {
  return commandsIn(line).some(({ words }) => {
    if (words[0] === 'cd') return false;
    const reader = words.findIndex((word) => ONLY_READS.test(word));
    const acting = reader < 0 ? words : words.slice(0, reader);
    return acting.some(alters);
  });
}

/** Whether a line is a whole command that needs nothing from the lines around it, and no sentence or piece of a script. */
export function standsAlone(line: string, labelled: boolean): boolean {
  const { broken, definesFunction, commands, statements } = parseShell(line);
  if (broken || definesFunction || statements.length !== 1 || commands.some(({ input }) => input?.includes('\n')))
    return false;
  const set = new Set(commands.flatMap(({ sets }) => sets.map(({ name }) => name)));
  const expanded = line.replace(/\\.|("(?:[^"\\]|\\.)*")|'[^']*'/gs, '$1');
  const used = [...expanded.matchAll(/\$\{?([A-Za-z_]\w*|[?!@#\d])(:?-)?/g)];
  if (used.some(([, name = '', fallback]) => !fallback && !set.has(name) && !GIVEN.test(name))) return false;
  // An assignment that nothing in the line reads was meant for a later one.
  const isRead = ({ name }: { name: string }): boolean => used.some((use) => use[1] === name);
  if (commands.some(({ words, sets }) => words.length === 0 && !sets.some(isRead))) return false;
  const bare = expanded.replace(/"(?:[^"\\]|\\.)*"/gs, '""');
  if (/[`→—，。]|\s\(\w+ \w/.test(bare) || /\w[.,]$/.test(bare)) return false;
  return commands.every(({ words: [program, ...args], from }) => {
    if (program === undefined || from) return true;
    const isProse =
      !/^(?:grep|rg|echo|printf)$/.test(program) &&
      [program, ...args].some((word) => PROSE.test(word) && bare.split(' ').includes(word));
    // Outside a Run line, a name such as `assert_exit` is a function of some script.
    const isProgram =
      /^[a-z./[:$][\w./@+:${}-]*$/.test(program) && (labelled || isCommand(program) || !/^\w*_\w*$/.test(program));
    return !isProse && (isProgram || program.includes('/'));
  });
}
