import { shellWord } from '../text/quote';
import { names } from './options';
import { programName } from './unwrap';
import { wrapperFor } from './wrappers';

/** These take names and words, not commands or verbs. */
export const TAKES_NAMES =
  names(`echo printf cat bat less more head tail ls tree du stat file wc cd pushd mkdir rmdir touch cp mv ln rm
  chmod chown find fd grep egrep fgrep rg ag ack sed awk jq yq diff sort cut tr tee tar zip unzip man tldr which type
  whereis command test [ : code vim vi nano open git gh pawl dotnet pytest jest vitest mocha eslint prettier ruff mypy black
  pip pip3 brew apt apt-get id su sudo ssh groups passwd useradd adduser pgrep pkill history alias read export unset
  basename dirname realpath say cowsay nl xargs kubectl oc gcloud aws helm go cargo docker tmux screen xxd tsc biome
  yamllint shellcheck hadolint tflint cloc`);

const MAX_OWN_WORDS = 12;
/** After one of these a program's name is only talked about. */
const MENTIONS = /^(help|explain|search|(un)?install|add|info|show|docs?|why|get-\w+)$/;

/**
 * The line that an unknown program would run if it is a wrapper: from the first of its words that is one of `programs`.
 * It is a guess, so it may be a reason to ask, and never evidence that something ran.
 */
export function wrappedLine(words: readonly string[], programs: ReadonlySet<string>): string | undefined {
  const [program = ''] = words;
  // A package manager's script may be a wrapper too, as in `pnpm with-env prisma …`.
  if (TAKES_NAMES.has(program) || (wrapperFor(program) && !/^(npm|pnpm|yarn|bun)$/.test(program))) return undefined;
  for (const [at, word] of words.slice(0, MAX_OWN_WORDS).entries()) {
    if (MENTIONS.test(word)) return undefined;
    if (at === 0) continue;
    if (programs.has(programName(word))) return words.slice(at).map(shellWord).join(' ');
    const runs = words.slice(1, at).some((each) => /^(-c|--command|-{0,2}(exec|run)[\w-]*|--)$/.test(each));
    if (runs && programs.has(word.split(' ')[0] ?? '')) return word;
  }
  return undefined;
}
