// A problem consists of edits to a repository, the functions that an agent may change, and a split of the tests into
// shown and held-out tests.
import { z } from 'zod';
import { mapValues, omit, pick } from '../core/collections.js';
import { type Columns, LONG_TEXT } from '../core/columns.js';
import { clueColumns } from '../difficulty/features/clues.js';
import {
  FUNCTION_FEATURES,
  measureProblem,
  PROBLEM_FEATURES,
  TASK_FEATURES,
} from '../difficulty/features/families.js';
import { strength } from '../difficulty/features/strength.js';
import { SCORE_COLUMNS } from '../difficulty/prior.js';
import {
  blob,
  count,
  failureSchema,
  fileEditSchema,
  idOf,
  idSchema,
  nullableText,
  runOutcome,
  type Target,
  targetSchema,
  testPositions,
} from './fields.js';
import { linesRemovedIn } from './original-files.js';
import { partDiffs } from './part-diffs.js';
import { MEMBER_COLUMNS, MEMBER_SET } from './set.js';
import { type Subject, storedTable } from './table.js';
import { TASK_PROBLEMS } from './task.js';
import { repoColumn, shown, type View, type ViewColumn, type ViewColumns } from './view.js';

const METHODS = 'How the code was corrupted: remove, mutate, revert, llm or written';

export const methodSchema = z.enum(['remove', 'mutate', 'revert', 'llm', 'written']).describe(METHODS);
export const relationSchema = z
  .enum(['related', 'unrelated', 'region'])
  .nullable()
  .describe(
    'For a problem with several corruptions: related if its functions are close in the call graph, or unrelated if it was made with --unrelated. It is region for a problem that was made with --lines or --scope',
  );

/** Labels that record how one corruption was made. */
const labels = z.object({
  mutator: nullableText.describe('For a mutant, the mutator that made it'),
  invariant: nullableText.describe(
    'The kind of property that the bug tends to break, such as boundary. It comes from the mutator, or from the file of a written bug',
  ),
  bug_name: nullableText.describe('For a written bug, its name in the file that was given to "load"'),
});

export type Bug = z.infer<typeof labels>;

const part = z.object({
  line: count.describe('The first line of the original that changes'),
  ...labels.shape,
  test_distance: count.nullable(),
  ochiai_rank: z.number().nullable(),
  in_traceback: z.boolean(),
  /** Set for a function of a region that runs while the code is imported or the tests are collected. */
  at_import: z.literal(true).optional(),
});

/**
 * A corrupted tree, and the result of a fresh run of the whole suite on it. It becomes a problem when a dataset keeps
 * it.
 */
export const candidate = z.object({
  repo_id: idOf('repo'),
  environment_id: idOf('environment'),
  method: methodSchema,
  relation: relationSchema,
  /** The corrupted functions. They decide which of an agent's edits are permitted. */
  targets: z.array(targetSchema).min(1),
  /** One for each target. */
  parts: z.array(part),
  /** The private helpers that --drop-private deleted from a region. They are not targets, and the agent is not told their names. */
  dropped: z.array(targetSchema).optional(),
  placeholder: z
    .string()
    .optional()
    .describe(
      'For a region: the statement that replaces each body. It is pass, or raise NotImplementedError if the tests would hang or die with pass',
    ),
  edits: z.array(fileEditSchema),
  outcome: runOutcome,
  failing: testPositions,
  /** The first few failure messages of the tests that the agent is shown. */
  failures: z.array(failureSchema),
  /** If this candidate holds out tests, the candidate that has the same corruptions and shows every test. */
  base_id: idOf('candidate').nullable(),
  /** Tests that count for the grade, but whose code and results the agent never sees. */
  held_out: testPositions,
  /**
   * Tests that were not held out because they fail on a disguised original. Each is shown, or else left out of the
   * grade. It is empty if all tests were hidden by name, and absent in the problems of early releases.
   */
  unfair: z.array(z.object({ position: count, is_graded: z.boolean(), reason: z.string() })).optional(),
  /** The test files as the agent sees them, without the held-out tests. Null leaves a file out. */
  shown_tests: z.array(z.object({ path: z.string(), content: blob.nullable() })),
  /** What each family of features measured when the problem was confirmed. */
  features: z.record(z.string(), z.union([z.number(), z.boolean(), z.string(), z.null()])),
  seconds: z.number(),
});

/** The functions whose original code the agent must not find: the targets, and the helpers that were deleted. */
export const removedIn = ({
  targets,
  dropped = [],
}: Pick<z.infer<typeof candidate>, 'targets' | 'dropped'>): Target[] => [...targets, ...dropped];

const tables = {
  candidates: storedTable(
    candidate,
    (record, read) => {
      const { method, repo_id, targets, features } = record;
      const removed_lines =
        method === 'remove' ? (features.removed_lines ?? linesRemovedIn(read, repo_id, targets)) : null;
      return [{ ...record, ...record.parts[0], ...features, removed_lines, ...measureProblem(record) }];
    },
    {
      id: idSchema,
      ...omit(candidate.shape, 'repo_id', 'seconds'),
      ...labels.shape,
      ...PROBLEM_FEATURES,
      function_id: ['VARCHAR', '', ({ targets }) => targets[0]?.function_id],
      dropped_ids: ['VARCHAR', '', ({ dropped }) => dropped?.map((one) => one.function_id).join() ?? null],
      failing: ['INTEGER[]'],
      held_out: ['INTEGER[]'],
    },
  ),
  parts: storedTable(
    candidate,
    (record, read) => {
      const { id, parts, targets } = record;
      const diffs = partDiffs(record, read);
      return parts.map((part, at) => ({
        ...part,
        ...targets[at],
        problem_id: id,
        part: at + 1,
        at_import: part.at_import ?? (record.relation === 'region' ? false : null),
        diff: diffs[at],
      }));
    },
    {
      problem_id: ['VARCHAR', 'The problem'],
      part: ['INTEGER', 'The number of this corruption in the problem, from 1'],
      ...targetSchema.shape,
      ordinal: ['INTEGER'],
      ...omit(part.shape, 'at_import'),
      at_import: [
        'BOOLEAN',
        'For a region: the function was seen to run while the code is imported or the tests are collected',
      ],
      ...clueColumns(),
      diff: [
        LONG_TEXT,
        "This corruption alone, as a unified diff from the original file to the corrupted file. A helper that --drop-private deleted is in the diff of a function near it. NULL if the workspace's copy of either file is missing or damaged",
      ],
    },
  ),
};

const HAS_SEVERAL = "(c.n_corruptions > 1 OR c.relation = 'region')";

/** These columns come from the problem's function, or from the table `alias` where `condition` is true. */
const largestOf = (alias: string, columns: Columns, condition = HAS_SEVERAL): ViewColumns =>
  mapValues(columns, (_, name) => {
    const [ofOne, comment] = (MEMBER_COLUMNS as ViewColumns)[name] as ViewColumn;
    return [`if(${condition}, ${alias}.${name}, ${ofOne})`, comment] as const;
  });

/** The size that a region was asked to have. */
export const REGION_COLUMNS = {
  region_lines: ['INTEGER', 'For a region that was made with --lines: the size that was asked for'],
  region_scope: ['VARCHAR', 'For a region that was made with --scope: module or package'],
} as const;

const own = shown('c', tables.candidates.columns);
const onlyOfTasks = omit(TASK_FEATURES, ...(Object.keys(PROBLEM_FEATURES) as never[]));

export const problems: View = {
  name: 'problems',
  comment:
    'One row per problem in a set. If a problem has several corruptions, each metric and score is the largest among its functions, and the name and location are those of its first function. A region has no difficulty scores. An imported task is described by the function that its patch changes most',
  columns: {
    problem_id: ['m.problem_id', "The problem's id, made from the environment and the corruptions"],
    set_name: MEMBER_SET,
    repo: repoColumn(),
    method: ['c.method', `${METHODS}. For an imported task, swe-bench or swe-smith`],
    ...pick(own, 'n_corruptions', 'relation', 'corruption_distance'),
    ...shown('m', REGION_COLUMNS),
    ...omit(own, 'method'),
    ...shown('ts', strength.columns),
    ...MEMBER_COLUMNS,
    ...largestOf('fs', FUNCTION_FEATURES),
    ...largestOf('ms', SCORE_COLUMNS, `${HAS_SEVERAL} AND m.has_own_scores IS NOT true`),
    ...mapValues(
      onlyOfTasks,
      ([type, comment]) => [`NULL::${type}`, `${comment}. For imported tasks only`] as const,
    ),
  },
  from: `stored.set_problems m JOIN stored.repos r ON r.id = m.repo_id
    JOIN stored.candidates c ON c.id = m.problem_id
    JOIN stored.functions f ON f.analysis_id = m.analysis_id AND f.function_id = c.function_id
    LEFT JOIN stored.largest_metrics fs ON fs.problem_id = m.problem_id AND fs.analysis_id = m.analysis_id
    LEFT JOIN stored.largest_scores ms ON ms.problem_id = m.problem_id AND ms.set_name = m.set_name
    LEFT JOIN stored.current_strengths ts ON ts.problem_id = m.problem_id
    UNION ALL BY NAME ${TASK_PROBLEMS}`,
};

const problemParts: View = {
  name: 'problem_parts',
  comment: 'One row for each function that a problem corrupts',
  columns: shown('p', tables.parts.columns),
  from: 'stored.parts p WHERE p.problem_id IN (SELECT problem_id FROM stored.set_problems)',
};

const problemFailures: View = {
  name: 'problem_failures',
  comment: 'One row for each test that fails in a problem',
  columns: {
    problem_id: ['c.id', 'The problem'],
    test_id: ['t.test_id', 'The test'],
    is_held_out: ['c.is_held_out', 'The test is held out, so the agent does not see it'],
  },
  from: `(
      SELECT id, environment_id, position, list_contains(held_out, position) AS is_held_out
      FROM stored.candidates, unnest(failing) AS failed(position)
      WHERE id IN (SELECT problem_id FROM stored.set_problems)
    ) c JOIN stored.tests t USING (environment_id, position)`,
};

export const PROBLEM = {
  records: { candidate },
  tables,
  views: [problems, problemParts, problemFailures],
} satisfies Subject;
