// Features of an imported task that need only its fix and its failing tests, and no source code. Comments and
// docstrings are not counted.
import { groupBy, sum } from '../../core/collections.js';
import type { Token } from '../../python/tokens.js';
import { isName, textOf, without } from '../measures/tokens.js';
import type { Family } from './family.js';

const columns = {
  files_changed: ['INTEGER', 'The number of files that the fix changes'],
  edits: ['INTEGER', 'The number of separate blocks of code that the fix changes'],
  lines_added: ['INTEGER', 'The number of lines of code that the fix adds'],
  lines_removed: ['INTEGER', 'The number of lines of code that the fix removes'],
  tokens_added: [
    'INTEGER',
    'The number of tokens that the fix adds. Tokens that are only moved are not counted',
  ],
  tokens_removed: [
    'INTEGER',
    'The number of tokens that the fix removes. Tokens that are only moved are not counted',
  ],
  new_branches: [
    'INTEGER',
    'The number of `if`, `elif`, `for`, `while`, `except`, `and` and `or` keywords that the fix adds',
  ],
  new_calls: ['INTEGER', 'The number of calls that the fix adds'],
  new_definitions: ['INTEGER', 'The number of def and class statements that the fix adds'],
  new_imports: ['INTEGER', 'The number of import statements that the fix adds'],
  new_text_words: [
    'INTEGER',
    'The number of words in the strings that the fix adds. A test may require these exact words',
  ],
  edit_spread: [
    'INTEGER',
    'The distance in lines from the first edit in a file to the last edit, summed over the files',
  ],
  failing_test_files: ['INTEGER', 'The number of files or modules that contain the failing tests'],
  test_name_overlap: [
    'DOUBLE',
    'The share of the words in the names of the changed files that also appear in the ids of the failing tests',
  ],
} as const;

const BRANCHES = new Set(['if', 'elif', 'for', 'while', 'except', 'and', 'or']);

const callsIn = (lines: Token[][]): Token[] =>
  lines.flatMap((tokens) =>
    tokens.filter(
      (token, at) =>
        isName(token) && tokens[at + 1]?.text === '(' && !/^(def|class)$/.test(tokens[at - 1]?.text ?? ''),
    ),
  );

/** The file of a pytest id, or the module in unittest's "test_x (module.Class)". Empty for a bare name. */
const testFileOf = (id: string): string =>
  id.includes('::')
    ? (id.split('::')[0] as string)
    : (/\(([\w.]+?)\.[A-Z]\w*(\.\w+)?\)$/.exec(id)?.[1] ?? '');

const wordsOf = (text: string): string[] =>
  (
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]{3,}/g) ?? []
  ).map((word) => word.replace(/s$/, ''));

function overlapOf(paths: string[], tests: string[]): number | null {
  const words = [
    ...new Set(
      paths.flatMap((path) =>
        wordsOf(
          path
            .replace(/(\/__init__)?\.\w+$/, '')
            .split('/')
            .at(-1) ?? '',
        ),
      ),
    ),
  ];
  const known = new Set(tests.flatMap(wordsOf));
  return words.length ? words.filter((word) => known.has(word)).length / words.length : null;
}

export const fix = {
  name: 'fix',
  columns,
  ofTask({ paths, fix, failingTests }) {
    const [removed, added] = [fix.flatMap((edit) => edit.removed), fix.flatMap((edit) => edit.added)];
    const fresh = without(added.flat(), removed.flat(), textOf);
    const countOf = (...words: string[]): number => fresh.filter(({ text }) => words.includes(text)).length;
    const testFiles = new Set(failingTests?.map(testFileOf).filter(Boolean));
    return {
      files_changed: paths.length,
      edits: fix.length,
      lines_added: added.length,
      lines_removed: removed.length,
      tokens_added: fresh.length,
      tokens_removed: without(removed.flat(), added.flat(), textOf).length,
      new_branches: countOf(...BRANCHES),
      new_calls: without(callsIn(added), callsIn(removed), textOf).length,
      new_definitions: countOf('def', 'class'),
      new_imports: countOf('import'),
      new_text_words: sum(fresh.map(({ kind, text }) => (kind === 'string' ? wordsOf(text).length : 0))),
      edit_spread: sum(
        [...groupBy(fix, ({ path }) => path).values()].map(
          (own) => (own.at(-1)?.line ?? 0) - (own[0]?.line ?? 0),
        ),
      ),
      failing_test_files: failingTests && Math.max(Math.min(1, failingTests.length), testFiles.size),
      test_name_overlap: failingTests && overlapOf(paths, failingTests),
    };
  },
} satisfies Family<typeof columns>;
