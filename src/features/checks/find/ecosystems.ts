import { shellWord } from '../../../lib/text/quote';
import { type Ecosystem, found, nearest, topmost } from './ecosystem';
import type { Folder } from './folder';
import { deno, node } from './javascript';
import { python } from './python';
import { task } from './tasks';

const CODE = /\.([ch](c|h|pp|xx)?|cu|mm?|f90)$/;
const BUILD = '.pawl-build';
const MESON = 'meson setup .pawl-meson && meson test -C .pawl-meson --print-errorlogs';
const TEST_OPTION = /^([a-z\d]+_){0,2}(build|enable|with)_?(unit_?)?test(s|ing)?$|^([a-z\d]+_)?(unit_?)?test(s|ing)?$/i;

/** The options that are off by default and build tests, or a library of the project's own that has tests. */
function testOptions(folder: Folder): string[] {
  const tests = folder.text('tests/CMakeLists.txt') + folder.text('test/CMakeLists.txt');
  const text = [folder, ...(tests ? [] : folder.children())].map((each) => each.text('CMakeLists.txt')).join('\n');
  const off = [...text.matchAll(/^[ \t]*\w*option\s*\(\s*(\w+)\s+"([^"]*)"\s*(?:(?:OFF|FALSE|NO|0)\b|\))/gim)];
  return off.flatMap(([, name = '', help = '']) => {
    const guard = `if\\s*\\(\\s*${name}\\s*\\)`;
    const library = new RegExp(`${guard}((?!endif|find_)[^]){0,600}add_library`, 'i');
    const wanted =
      TEST_OPTION.test(name) || /^(build|enable) (the )?(unit )?tests(\W*$|,)/i.test(help)
        ? !/disable|skip|(^|_)no_|fuzz|perf|bench|cuda|gpu|long|slow|install|system/i.test(name)
        : new RegExp(guard, 'i').test(tests) && library.test(text);
    return wanted ? `-D${name}=ON` : [];
  });
}

/** ctest alone would test the last build. The build folder ignores itself, so the tree stays clean. */
export const ctest = (folder: Folder, options: readonly string[] = []): string =>
  [
    `mkdir -p ${BUILD}`,
    // It appends, since the guard asks before an ignored file is overwritten.
    `echo '*' >> ${BUILD}/.gitignore`,
    [`cmake -S . -B ${BUILD}`, ...new Set([...testOptions(folder), ...options])].join(' '),
    `cmake --build ${BUILD} -j 4`,
    `ctest --test-dir ${BUILD} --output-on-failure`,
  ].join(' && ');

export const cmake: Ecosystem = {
  name: 'cmake',
  manifest: /^CMakeLists\.txt$/,
  code: CODE,
  runner: /^ctest\b/,
  owner: topmost(/^CMakeLists\.txt$/),
  test(folder, file) {
    const tested = /enable_testing|\bCTest\b|add_test|add_subdirectory\s*\(\s*"?\S*test/i.test(folder.text(file));
    return found(folder, tested && /\bproject\s*\(/i.test(folder.text(file)) && file, ctest(folder));
  },
};

const meson: Ecosystem = {
  name: 'meson',
  manifest: /^meson\.build$/,
  code: CODE,
  runner: /^meson test\b/,
  owner: topmost(/^meson\.build$/),
  // Meson makes its own build folder ignore itself, and builds before it tests.
  test: (folder, file) => found(folder, /test/.test(folder.text(file)) && file, MESON),
};

const JVM = /\.(java|kts?|scala|groovy)$/;
const ERLANG = /\.[eh]rl$/;
const EXCLUDED = /^\[workspace\](?:(?!\n\[)[\s\S])*?\nexclude\s*=\s*\[([^\]]*)/m;

const isCargoWorkspace = (folder: Folder): boolean => /^[ \t]*\[workspace[\].]/m.test(folder.text('Cargo.toml'));
const cargoScope = (folder: Folder): string => (isCargoWorkspace(folder) ? ' --workspace' : '');

const cargo: Ecosystem = {
  name: 'cargo',
  manifest: /^Cargo\.toml$/,
  code: /\.rs$/,
  runner: /^cargo (test|nextest run)\b/,
  owner(folder) {
    const root = folder.upward().find(isCargoWorkspace);
    const excluded = EXCLUDED.exec(root?.text('Cargo.toml') ?? '')?.[1]?.match(/[^"',\s]+/g) ?? [];
    return excluded.some((path) => folder.upward().some((each) => each === root?.at(path))) ? undefined : root;
  },
  test: (folder, file) => found(folder, file, `cargo test${cargoScope(folder)}`),
  lint(folder) {
    const file = /lints\.clippy/.test(folder.text('Cargo.toml')) ? 'Cargo.toml' : folder.find(/^\.?clippy\.toml$/);
    return found(folder, file && folder.onPath('cargo-clippy') && file, `cargo clippy${cargoScope(folder)}`);
  },
};

const go: Ecosystem = {
  name: 'go',
  manifest: /^go\.mod$/,
  code: /\.go$/,
  // Without the pattern, only the package in the top folder is tested.
  runner: /^go test(?=.* \.\/\.\.\.)/,
  test: (folder, file) => found(folder, file, 'go test ./...'),
  lint(folder) {
    const file = folder.find(/^\.golangci\./);
    return found(folder, file && folder.onPath('golangci-lint') && file, 'golangci-lint run');
  },
};

const gradle: Ecosystem = {
  name: 'gradle',
  manifest: /^((build|settings)\.gradle(\.kts)?|gradlew)$/,
  code: JVM,
  runner: /^(\.\/gradlew|gradle) (clean )?(test|check|allTests|jvmTest)\b/,
  owner: nearest(/^(settings\.gradle|gradlew$)/),
  test(folder, file) {
    const build = ['build.gradle.kts', 'build.gradle', 'gradle/libs.versions.toml'].map(folder.text).join('\n');
    // A Kotlin Multiplatform module has no `test` task.
    const several = /multiplatform/i.test(build) || folder.children().some((each) => each.has('src/commonMain'));
    return found(folder, file, `${folder.has('gradlew') ? './gradlew' : 'gradle'} ${several ? 'check' : 'test'}`);
  },
};

const maven: Ecosystem = {
  name: 'maven',
  manifest: /^pom\.xml$/,
  code: JVM,
  runner: /^(\.\/mvnw|mvn)( -[\w-]+| clean)* (test|verify)(?= |$)/,
  owner: (folder) => folder.upward().findLast((each) => each.text('pom.xml').includes('<module>')),
  test: (folder, file) => found(folder, file, `${folder.has('mvnw') ? './mvnw' : 'mvn'} test`),
};

const dotnet: Ecosystem = {
  name: 'dotnet',
  manifest: /\.(slnx?|[cf]sproj)$/,
  code: /\.(cs|fs|vb|razor|cshtml)$/,
  runner: /^dotnet test( [\w./-]+\.slnx?)?/,
  owner: nearest(/\.slnx?$/),
  test(folder, file) {
    const all = folder.names().filter((name) => /\.(sln[xf]?|\w*proj)$/.test(name));
    const solution = all.filter((name) => /\.slnx?$/.test(name)).sort((a, b) => a.length - b.length)[0];
    if (!solution && !/test|[nx]unit/i.test(folder.text(file))) return undefined;
    // With more than one to choose from, dotnet refuses to.
    const chosen = solution ?? file;
    return found(folder, chosen, all.length > 1 ? `dotnet test ${shellWord(chosen)}` : 'dotnet test');
  },
};

const ruby: Ecosystem = {
  name: 'ruby',
  manifest: /^(Gemfile|Rakefile|.*\.gemspec)$/,
  code: /\.(rb|erb|rake)$/,
  runner: /^(bin\/)?(rspec|rails test|rake( test| spec|$))(?= |$)/,
  test(folder, file) {
    const bundled = folder.has('Gemfile') ? 'bundle exec ' : '';
    const rake = /test|spec/i.test(folder.text('Rakefile')) || folder.has('test');
    const rspec =
      folder.has('.rspec', 'spec/spec_helper.rb') ?? (!folder.has('test') && /rspec/.test(folder.text(file)) && file);
    return (
      found(folder, rspec, `${bundled}rspec`) ??
      found(folder, folder.has('config/application.rb') && folder.has('bin/rails'), 'bin/rails test') ??
      found(folder, rake && folder.has('Rakefile'), `${bundled}rake${folder.has('test') ? ' test' : ''}`)
    );
  },
  lint: (folder) =>
    found(folder, /rubocop/.test(folder.text('Gemfile')) && folder.has('.rubocop.yml'), 'bundle exec rubocop'),
};

const php: Ecosystem = {
  name: 'php',
  manifest: /^composer\.json$/,
  code: /\.php$/,
  runner: /^((\.\/)?vendor\/bin\/)?(phpunit|pest|artisan test)\b/,
  test: (folder, file) =>
    task(folder, file, 'composer', 'test') ??
    found(folder, folder.has('tests/Pest.php'), 'vendor/bin/pest') ??
    found(folder, folder.find(/^phpunit.*\.xml/), 'vendor/bin/phpunit'),
  lint: (folder) => task(folder, 'composer.json', 'composer', 'lint'),
  types(folder) {
    const file = folder.has('vendor/bin/phpstan') && folder.find(/^phpstan(\.dist)?\.neon/);
    return found(folder, file, 'vendor/bin/phpstan analyse');
  },
};

const dartTool = (folder: Folder): string => (/sdk: *flutter/.test(folder.text('pubspec.yaml')) ? 'flutter' : 'dart');

const dart: Ecosystem = {
  name: 'dart',
  manifest: /^pubspec\.yaml$/,
  code: /\.dart$/,
  runner: /^(flutter|dart) test\b/,
  test: (folder, file) => found(folder, folder.has('test') && file, `${dartTool(folder)} test`),
  lint: (folder) => found(folder, folder.has('analysis_options.yaml'), `${dartTool(folder)} analyze`),
};

/** An ecosystem with one command. */
const simple = (name: string, manifest: RegExp, code: RegExp, command: string): Ecosystem => ({
  name,
  manifest,
  code,
  runner: new RegExp(`^${command.replaceAll('.', '\\.')}(?= |$)`),
  test: (folder, file) => found(folder, file, command),
});

const BAZEL = /^(MODULE\.bazel|WORKSPACE(\.bazel)?)$/;

/** Of two that build the same code, the earlier one is used, unless only the later one is installed. */
export const ECOSYSTEMS: readonly Ecosystem[] = [
  ...[python, cargo, go, gradle, maven, dotnet, ruby, php, dart, node, deno, cmake, meson],
  simple('sbt', /^build\.sbt$/, JVM, 'sbt test'),
  simple('mix', /^mix\.exs$/, /\.(exs?|h?eex)$/, 'mix test'),
  simple('erlang', /^erlang\.mk$/, ERLANG, 'make tests'),
  simple('rebar', /^rebar\.config$/, ERLANG, 'rebar3 do eunit,ct'),
  simple('cabal', /\.cabal$|^cabal\.project$/, /\.hs$/, 'cabal test all'),
  simple('lein', /^project\.clj$/, /\.clj[cs]?$/, 'lein test'),
  simple('dune', /^dune-project$/, /\.mli?$/, 'dune test'),
  simple('swift', /^Package\.swift$/, /\.swift$/, 'swift test'),
  simple('zig', /^build\.zig$/, /\.zig$/, 'zig build test'),
  { ...simple('bazel', BAZEL, /\.bzl$|^BUILD(\.bazel)?$/, 'bazel test //...'), owner: topmost(BAZEL) },
];
