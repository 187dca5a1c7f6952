// What became of each problem in one of Breakpoint's files.

import { z } from 'zod';
import { count, idSchema, nullableText, setName } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { shown } from './view.js';

/** Breakpoint's own figures, under the names of ours. */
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
  line: count.describe('Where it starts in the file'),
  repo: z.string().describe("The repository's name"),
  /** The last part of its `repo.path`, by which Breakpoint's results name it. */
  repo_folder: z.string().nullable(),
  fpath: z.string().describe('The file, as given'),
  function_name: z.string().describe('The function or class, as given'),
  /** Its id in the workspace that exported it, where that was one of ours. */
  exported_id: z.string().nullable(),
  /** It is no reference, because the set may stay when the repository of one line is removed. */
  problem_id: idSchema.nullable().describe('The problem that it became'),
  rejection: nullableText.describe('Why it became none'),
  /** The file's metrics, and its count of failing tests. */
  theirs: z.record(z.string(), z.number().nullable()),
});

const record = z.object({
  set_name: setName,
  /** Rises each time that a set's file is imported with another outcome. The highest is current. */
  revision: count,
  problems: z.array(problem),
});

const theirColumns = THEIR_FIGURES.map((name) => [
  `their_${name}`,
  ['DOUBLE', `Breakpoint's ${name}`, ({ theirs }: z.infer<typeof problem>) => theirs[name]],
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
        "One row per problem of an imported file of Breakpoint's, kept or not, with the file's own figures",
      columns: shown('b', table.columns),
      from: 'stored.breakpoint_problems b',
    },
  ],
} satisfies Subject;

/** What Breakpoint runs where a problem names no test command. */
export const USUAL_TEST_COMMAND = 'source venv/bin/activate && ./venv/bin/pytest';
