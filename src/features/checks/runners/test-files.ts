const TEST_FOLDER =
  /(^|\/)(specs?|__(tests|mocks|snapshots|fixtures)__|testdata|e2e|([\w.-]+[._-])?tests?|[\w.]*Tests?)\//;
const TEST_NAME =
  /(^|\/)(tests?|conftest|test[_-][^/]*)\.\w+$|[._-](tests?|spec|test-d|unittest|cy)\.\w+$|[a-z\d](Tests?|Spec|IT)\.(java|kt|scala|cs|php|swift)$|\.(snap|ambr|bats)$|(^|\/)t\/.*\.t$/;

/** A test, or what only tests use: a helper, a fixture or a snapshot. */
export const isTestFile = (path: string): boolean => TEST_NAME.test(path) || TEST_FOLDER.test(path);
