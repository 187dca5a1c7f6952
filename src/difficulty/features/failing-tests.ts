// How many tests fail, and how many of them the agent sees.
import type { Family } from './family.js';

const columns = {
  failing_tests: ['INTEGER', 'The number of graded tests that pass at baseline and fail in the problem'],
  shown_failing_tests: ['INTEGER', 'The number of failing tests that the agent sees'],
  held_out_tests: [
    'INTEGER',
    'The number of graded tests that the agent does not see, whether they fail or not',
  ],
  held_out_share: [
    'DOUBLE',
    'The share of the failing tests that the agent does not see, from 0 to 1. Each case of a test function counts',
  ],
  breaks_collection: ['BOOLEAN', 'True if some of the failing tests fail because pytest cannot collect them'],
} as const;

export const failingTests = {
  name: 'failing',
  columns,
  ofProblem({ failing, held_out, outcome }) {
    const hidden = new Set(held_out);
    const shown = failing.filter((test) => !hidden.has(test)).length;
    return {
      failing_tests: failing.length,
      shown_failing_tests: shown,
      held_out_share: (failing.length - shown) / Math.max(1, failing.length),
      held_out_tests: held_out.length,
      breaks_collection: outcome === 'broken_collection',
    };
  },
  ofTask: (task) => ({ failing_tests: task.failingTests?.length }),
} satisfies Family<typeof columns>;
