import { type Ecosystem, found, topmost } from './ecosystem';
import type { Folder } from './folder';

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

export const meson: Ecosystem = {
  name: 'meson',
  manifest: /^meson\.build$/,
  code: CODE,
  runner: /^meson test\b/,
  owner: topmost(/^meson\.build$/),
  // Meson makes its own build folder ignore itself, and builds before it tests.
  test: (folder, file) => found(folder, /test/.test(folder.text(file)) && file, MESON),
};
