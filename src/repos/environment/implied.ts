// Well-known test libraries that a suite uses without declaring them. We install only the names on these lists, because
// guessing a package's name from an import could install untrusted code.
import type { Repo } from '../../schema/subjects.js';
import { moduleNames } from '../layout.js';
import { findTestFiles, PYTEST_CONFIGS } from '../test-files.js';
import type { Tree } from '../tree.js';

const BY_IMPORT: Record<string, string> = {
  dateutil: 'python-dateutil',
  freezegun: 'freezegun',
  hypothesis: 'hypothesis',
  mock: 'mock',
  parameterized: 'parameterized',
  pretend: 'pretend',
  pyfakefs: 'pyfakefs',
  pytest_asyncio: 'pytest-asyncio',
  pytest_mock: 'pytest-mock',
  pytz: 'pytz',
  responses: 'responses',
  simplejson: 'simplejson',
  six: 'six',
  time_machine: 'time-machine',
  typing_extensions: 'typing-extensions',
  yaml: 'pyyaml',
};

const BY_USE: [RegExp, string][] = [
  [/def test\w*\([^)]*\bmocker\b/, 'pytest-mock'],
  [/def test\w*\([^)]*\bbenchmark\b|--benchmark-/, 'pytest-benchmark'],
  [/pytest\.mark\.asyncio|asyncio[_-]mode/, 'pytest-asyncio'],
  [/pytest\.mark\.timeout|--timeout[ =]/, 'pytest-timeout'],
];

export function impliedRequirements(repo: Repo, tree: Tree): string[] {
  const tests = findTestFiles({ paths: tree.pythonFiles(), text: (path) => tree.text(path) });
  const text = [...tests, ...PYTEST_CONFIGS].map((path) => tree.text(path)).join('\n');
  const own = new Set(Object.keys(moduleNames(repo)));
  const imported = new Set([...text.matchAll(/^(?:from|import)[ \t]+(\w+)/gm)].map((match) => match[1]));
  return [
    ...Object.entries(BY_IMPORT)
      .filter(([module]) => imported.has(module) && !own.has(module))
      .map(([, name]) => name),
    ...BY_USE.filter(([use]) => use.test(text)).map(([, name]) => name),
  ];
}
