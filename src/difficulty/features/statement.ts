// Features that measure what an imported task's statement tells the solver, and what it leaves out.
import { identifiersIn, wordsIn } from '../measures/identifiers.js';
import type { Family } from './family.js';

const columns = {
  statement_words: ['INTEGER', "The number of words in the task's statement"],
  unmentioned_fix_identifiers: [
    'INTEGER',
    "The number of distinct identifiers on the fix's added lines that the statement never mentions. An identifier is a word of three or more characters that is not a keyword or a builtin",
  ],
  unmentioned_new_identifiers: [
    'INTEGER',
    "The number of the fix's new identifiers that the statement never mentions. A new identifier is nowhere on the old side of the fix's diff",
  ],
  unmentioned_test_identifiers: [
    'INTEGER',
    "The number of distinct identifiers on the test patch's added lines that the statement never mentions",
  ],
  unmentioned_shared_identifiers: [
    'INTEGER',
    "The number of the fix's new identifiers that the test patch uses and the statement never mentions. The solver may have to guess them",
  ],
  mentioned_fix_share: ['DOUBLE', "The share of the fix's identifiers that the statement mentions"],
  mentioned_test_share: ['DOUBLE', "The share of the test patch's identifiers that the statement mentions"],
  mentions_file: [
    'BOOLEAN',
    'True if the statement names a file that the fix changes, as in core.py, pkg/core or pkg.core',
  ],
  mentions_function: [
    'BOOLEAN',
    'True if the statement names a function that the fix changes. The functions are read from the diff alone',
  ],
} as const;

/** A package's `__init__.py` is named by its folder, because every package has such a file. */
function namesOfFile(path: string): string[] {
  const parts = path
    .replace(/^(src|lib)\//, '')
    .replace(/(\/__init__)?\.\w+$/, '')
    .split('/');
  const file = path.split('/').slice(path.endsWith('/__init__.py') ? -2 : -1);
  return [file.join('/'), ...(parts.length > 1 ? [parts.join('/'), parts.join('.')] : [])];
}

const holdsWhole = (text: string, name: string): boolean =>
  new RegExp(`(?<!\\w)${name.replace(/[^\w/]/g, '\\$&')}(?!\\w)`).test(text);

export const statement = {
  name: 'statement',
  columns,
  ofTask({ statement, paths, fixText, testText }) {
    if (statement === null) return {};
    const words = wordsIn(statement);
    const [told, old] = [new Set(words), new Set(identifiersIn(fixText.old))];
    const unmentioned = (names: string[]): string[] => names.filter((name) => !told.has(name));
    const mentionedShare = (names: string[]): number | null =>
      names.length ? 1 - unmentioned(names).length / names.length : null;
    const [fixed, tested] = [identifiersIn(fixText.added), identifiersIn(testText?.added ?? [])];
    const guessed = new Set(unmentioned(fixed).filter((name) => !old.has(name)));
    const withSlashes = statement.replaceAll('\\', '/');
    return {
      statement_words: words.length,
      unmentioned_fix_identifiers: unmentioned(fixed).length,
      unmentioned_new_identifiers: guessed.size,
      unmentioned_test_identifiers: testText && unmentioned(tested).length,
      unmentioned_shared_identifiers: testText && tested.filter((name) => guessed.has(name)).length,
      mentioned_fix_share: mentionedShare(fixed),
      mentioned_test_share: mentionedShare(tested),
      mentions_file: paths.flatMap(namesOfFile).some((name) => holdsWhole(withSlashes, name)),
      mentions_function: fixText.functions.some((name) => told.has(name)),
    };
  },
} satisfies Family<typeof columns>;
