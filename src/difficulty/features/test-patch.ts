// Features of the tests that an imported task adds. The solver does not see these tests.
import { identifiersIn } from '../measures/identifiers.js';
import type { Family } from './family.js';

const columns = {
  test_lines_added: ['INTEGER', 'The number of lines that the test patch adds'],
  test_lines_removed: ['INTEGER', 'The number of lines that the test patch removes'],
  shared_identifiers: [
    'INTEGER',
    'The number of distinct identifiers that are on the added lines of both the fix and the test patch',
  ],
} as const;

export const testPatch = {
  name: 'test_patch',
  columns,
  ofTask({ fixText, testText }) {
    if (!testText) return {};
    const tested = new Set(identifiersIn(testText.added));
    return {
      test_lines_added: testText.added.length,
      test_lines_removed: testText.removed.length,
      shared_identifiers: identifiersIn(fixText.added).filter((name) => tested.has(name)).length,
    };
  },
} satisfies Family<typeof columns>;
