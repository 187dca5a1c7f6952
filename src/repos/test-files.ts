import { posix } from 'node:path';

export interface Files {
  /** Relative to the repository's root. To find tests or the layout, give only the Python files. */
  paths: readonly string[];
  text(path: string): string;
}

export const PYTEST_CONFIGS = [
  'pytest.toml',
  '.pytest.toml',
  'pytest.ini',
  '.pytest.ini',
  'pyproject.toml',
  'setup.cfg',
  'tox.ini',
];

const TEST_FILE = /^(test_.*|.*_test|conftest)\.py$/;
const TEST_FOLDER = /^(_?tests|_?_tests__|unit_?tests|.*[_-]tests|tests[_-].*|test_?suite)$/i;
/** These also name real subpackages and modules: django.test, numpy.testing, jinja2.tests. */
const DOUBTFUL_FOLDER = /^(test|testing)$/i;
const DOUBTFUL_FILE = /^(tests?|.*_tests|test[A-Z].*)\.py$/;
const USES_TEST_FRAMEWORK = /^\s*(import|from)\s+(pytest|unittest|django\.test)\b/m;

const definesTests = (source: string): boolean =>
  USES_TEST_FRAMEWORK.test(source) && /^\s*(async )?def test/m.test(source);

export function ancestors(path: string): string[] {
  const parts = path.split('/').slice(0, -1);
  return parts.map((_, depth) => parts.slice(0, depth + 1).join('/'));
}

/** Finds the test files. It matches whole file and folder names, so a name that only contains "test" is not enough. */
export function findTestFiles({ paths, text }: Files): Set<string> {
  const all = new Set(paths);
  const isInPackage = (path: string): boolean => all.has(posix.join(posix.dirname(path), '__init__.py'));
  const holdsTests = new Set(paths.filter((path) => /(^|\/)test_[^/]*$/.test(path)).flatMap(ancestors));
  const isTestFolder = (folder: string): boolean => {
    const name = posix.basename(folder);
    if (DOUBTFUL_FOLDER.test(name)) return !isInPackage(folder) || holdsTests.has(folder);
    return TEST_FOLDER.test(name);
  };
  const isTestFile = (path: string): boolean => {
    const name = posix.basename(path);
    if (DOUBTFUL_FILE.test(name)) return !isInPackage(path) || definesTests(text(path));
    return TEST_FILE.test(name);
  };
  return new Set(paths.filter((path) => ancestors(path).some(isTestFolder) || isTestFile(path)));
}
