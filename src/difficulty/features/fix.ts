// What an imported task's fix and its failing tests say, with no source at hand. Comments and docstrings do not count.
import { groupBy, sum } from '../../core/collections.js';
import type { Token } from '../../python/tokens.js';
import { isName, textOf, without } from '../measures/tokens.js';
import type { Family } from './family.js';

const columns = {
  files_changed: ['INTEGER', 'Files that the fix changes'],
  edits: ['INTEGER', 'Separate runs of changed code'],
  lines_added: ['INTEGER', 'Lines of code that the fix adds'],
  lines_removed: ['INTEGER', 'Lines of code that it removes'],
  tokens_added: ['INTEGER', 'Tokens that it adds, beyond those that it only moves'],
  tokens_removed: ['INTEGER', 'Tokens that it removes, likewise'],
  new_branches: ['INTEGER', 'Added if, elif, for, while, except, and, or'],
  new_calls: ['INTEGER', 'Added calls'],
  new_definitions: ['INTEGER', 'Added def and class statements'],
  new_imports: ['INTEGER', 'Added import statements'],
  new_text_words: ['INTEGER', 'Words in added strings, which a test may want exactly'],
  edit_spread: ['INTEGER', 'Lines from the first edit of a file to its last, summed'],
  failing_test_files: ['INTEGER', 'Files or modules that hold the failing tests'],
  test_name_overlap: [
    'DOUBLE',
    "The share of the words in the changed files' names that the failing tests' ids have too",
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
