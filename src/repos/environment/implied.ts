// The test libraries and plugins that a suite plainly uses, whether or not the project lists them.
import { posix } from 'node:path';
import type { Repo } from '../../schema/subjects.js';
import { moduleNames } from '../layout.js';
import { findTestFiles } from '../test-files.js';
import type { Tree } from '../tree.js';
import { configuredPlugins } from './pytest-config.js';
import { MODULES } from './well-known.js';

/** These are small and common, so we install them before the first run. Other modules wait until a run misses them. */
const COMMON =
  /^(dateutil|freezegun|hypothesis|mock|parameterized|pretend|pyfakefs|pytest_asyncio|pytest_mock|pytz|responses|simplejson|six|time_machine|typing_extensions|yaml)$/;

/** Tests import their own support code under these names. An archive may have left that code out. */
const OF_TESTS = ['test', 'tests', 'testing', 'conftest'];

const BY_USE: [RegExp, string][] = [
  [/def test\w*\([^)]*\bmocker\b/, 'pytest-mock'],
  [/def test\w*\([^)]*\bbenchmark\b/, 'pytest-benchmark'],
  [/pytest\.mark\.asyncio/, 'pytest-asyncio'],
  [/pytest\.mark\.timeout/, 'pytest-timeout'],
];

export const testFilesOf = (tree: Tree): string[] => [
  ...findTestFiles({ paths: tree.pythonFiles(), text: (path) => tree.text(path) }),
];

/** The modules that this code imports at its top level, and so cannot run without. */
export const importsIn = (code: string): string[] => [
  ...new Set([...code.matchAll(/^(?:from|import)[ \t]+(\w[\w.]*)/gm)].map((match) => match[1] ?? '')),
];

/** The names that import the repository's own source or its tests' modules. */
export function ownModules(repo: Repo, tree: Tree): Set<string> {
  const files = testFilesOf(tree);
  // pytest puts the folder of a test on sys.path, unless the folder is a package.
  const onPath = new Set(
    files
      .filter((path) => /(^|\/)(test_[^/]*|[^/]*_test|conftest)\.py$/.test(path))
      .map((path) => posix.dirname(path))
      .filter((folder) => !tree.has(posix.join(folder, '__init__.py'))),
  );
  const besideTests = files
    .map((path) => path.replace(/(\/__init__)?\.py$/, ''))
    .flatMap((module) => (onPath.has(posix.dirname(module)) ? posix.basename(module) : []));
  return new Set([...Object.keys(moduleNames(repo)), ...besideTests, ...OF_TESTS]);
}

export function impliedRequirements(repo: Repo, tree: Tree): string[] {
  const text = testFilesOf(tree)
    .map((path) => tree.text(path))
    .join('\n');
  const own = ownModules(repo, tree);
  const imported = importsIn(text).map((module) => module.split('.')[0] ?? '');
  return [
    ...new Set([
      ...imported.flatMap((module) => (COMMON.test(module) && !own.has(module) && MODULES.get(module)) || []),
      ...BY_USE.filter(([use]) => use.test(text)).map(([, name]) => name),
      ...configuredPlugins(tree),
    ]),
  ];
}
