// The outcome of importing each problem in one of Breakpoint's files.

import { z } from 'zod';
import { count, idSchema, nullableText, setName } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { shown } from './view.js';

/** The metrics in Breakpoint's files, under the names that we use for them. */
export const BREAKPOINT_SIZES = [
  'line_count',
  'code_line_count',
  'cyclomatic',
  'halstead_volume',
  'halstead_difficulty',
] as const;
export const BREAKPOINT_CENTRALITIES = [
  'degree',
  'in_degree',
  'out_degree',
  'pagerank',
  'betweenness',
  'harmonic',
  'bidirectional_harmonic',
  'true_in_degree',
  'distance_discount',
] as const;

const THEIR_FIGURES = ['failing_tests', ...BREAKPOINT_SIZES, ...BREAKPOINT_CENTRALITIES];

const problem = z.object({
  line: count.describe('The line of the imported file on which the problem starts'),
  repo: z.string().describe("The repository's name"),
  /** The last part of the problem's `repo.path`. Breakpoint's results identify the repository by this name. */
  repo_folder: z.string().nullable(),
  fpath: z.string().describe('The path of the source file, as the imported file gives it'),
  function_name: z.string().describe('The name of the function or class, as the imported file gives it'),
  /** The problem's id in the workspace that exported it, if `breakpoint export` wrote the file. */
  exported_id: z.string().nullable(),
  /** This is not declared as a reference, because the set may remain when this problem's repository is removed. */
  problem_id: idSchema.nullable().describe('The problem that was made from it. NULL if it was rejected'),
  rejection: nullableText.describe('Why it was rejected. NULL if it was kept'),
  /** The file's metrics, and its count of failing tests. */
  theirs: z.record(z.string(), z.number().nullable()),
});

const record = z.object({
  set_name: setName,
  /** Increases each time that the set's file is imported with a different outcome. The highest revision is current. */
  revision: count,
  problems: z.array(problem),
});

const theirColumns = THEIR_FIGURES.map((name) => [
  `their_${name}`,
  [
    'DOUBLE',
    `The value of ${name} in Breakpoint's file`,
    ({ theirs }: z.infer<typeof problem>) => theirs[name],
  ],
]);

const table = storedTable(record, ({ problems, ...rest }) => problems.map((row) => ({ ...row, ...rest })), {
  ...record.shape,
  ...problem.shape,
  ...Object.fromEntries(theirColumns),
});

export const BREAKPOINT_IMPORT = {
  records: { breakpoint_import: record },
  tables: { breakpoint_lines: table },
  internalViews: {
    breakpoint_problems:
      'FROM stored.breakpoint_lines QUALIFY rank() OVER (PARTITION BY set_name ORDER BY revision DESC) = 1',
  },
  views: [
    {
      name: 'breakpoint_problems',
      comment:
        'One row per problem in an imported Breakpoint file, including rejected problems. It has the metrics that the file gives',
      columns: shown('b', table.columns),
      from: 'stored.breakpoint_problems b',
    },
  ],
} satisfies Subject;

/** The command that Breakpoint runs if a problem names no test command. */
export const USUAL_TEST_COMMAND = 'source venv/bin/activate && ./venv/bin/pytest';
