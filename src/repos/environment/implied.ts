// The test libraries and plugins that a suite plainly uses, whether or not the project lists them.
import type { Repo } from '../../schema/subjects.js';
import { moduleNames } from '../layout.js';
import { findTestFiles } from '../test-files.js';
import type { Tree } from '../tree.js';
import { configuredPlugins } from './pytest-config.js';
import { MODULES } from './well-known.js';

/** These are small and common, so we install them before the first run. Other modules wait until a run misses them. */
const COMMON =
  /^(dateutil|freezegun|hypothesis|mock|parameterized|pretend|pyfakefs|pytest_asyncio|pytest_mock|pytz|responses|simplejson|six|time_machine|typing_extensions|yaml)$/;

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
  const besideTests = testFilesOf(tree).flatMap((path) => {
    // pytest puts the folder of a test on sys.path only if the folder is not a package.
    const [, folder = '', name = ''] =
      /^(.*\/)?([^/]*?)\.py$/.exec(path.replace(/\/__init__\.py$/, '.py')) ?? [];
    return tree.has(`${folder}__init__.py`) ? [] : name;
  });
  return new Set([...Object.keys(moduleNames(repo)), ...besideTests]);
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
