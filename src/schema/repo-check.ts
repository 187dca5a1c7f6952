// A check of the test engine on one repository.
import { z } from 'zod';
import { count, idOf, idSchema } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

/** Something that the original code does, such as reading its caller's frame. */
const habit = z.object({
  kind: z.string(),
  subject: z.string(),
  /** The functions on the stack when it happened, each as `path:name`. */
  functions: z.array(z.string()),
  /** The tests in which it happened. -1 means that it happened while pytest collected the tests. */
  tests: z.array(z.int()),
});

export const CHECK_NAMES = ['plain_pytest', 'neutral_edit', 'fast_path'] as const;

export type Habit = z.infer<typeof habit>;
export type CheckName = (typeof CHECK_NAMES)[number];

const setAside = z.object({ position: count, reason: z.string() });

const repoCheck = z.object({
  environment_id: idOf('environment'),
  check_name: z
    .enum(CHECK_NAMES)
    .describe(
      'The check: plain_pytest, neutral_edit or fast_path. docs/methods/test-engine.md describes them',
    ),
  passed: z.boolean().describe('The check found nothing wrong'),
  detail: z.string().describe('What the check found, and what was done as a result'),
  /** Tests that pass at baseline, but are not graded. */
  set_aside: z.array(setAside).optional(),
  habits: z.array(habit).optional(),
  /** Tests that fail if the grader compares the values that the code returns, because comparing changes those values. */
  uninspected: z.array(count).optional(),
  /** The screenings from which a sample was checked. */
  screenings: z.array(idOf('screening')).optional(),
});

const checks = storedTable(repoCheck, (record) => [record], {
  id: idSchema,
  ...repoCheck.shape,
  screenings: ['VARCHAR[]', '', ({ screenings = [] }) => screenings],
});

const repoChecks: View = {
  name: 'repo_checks',
  comment: 'One row for each check of the test engine that ran on a repository',
  columns: {
    repo: repoColumn(),
    ...shown('c', checks.columns),
  },
  // The fast path is checked after each screening. Show a failed check if there is one. Otherwise show the check that
  // covers the most screenings.
  from: `stored.current_repos r JOIN (
      FROM stored.repo_checks
      QUALIFY row_number() OVER (PARTITION BY environment_id, check_name ORDER BY passed, len(screenings) DESC, id) = 1
    ) c USING (environment_id)`,
};

export const REPO_CHECK = {
  records: { repo_check: repoCheck },
  tables: {
    repo_checks: checks,
    set_aside: storedTable(
      repoCheck,
      ({ set_aside = [], environment_id }) => set_aside.map((row) => ({ ...row, environment_id })),
      {
        environment_id: idSchema,
        ...setAside.shape,
      },
    ),
  },
  internalViews: {
    fallen_back:
      "SELECT environment_id FROM stored.repo_checks WHERE check_name = 'fast_path' AND NOT passed",
  },
  views: [repoChecks],
} satisfies Subject;
