// What a repository's test suite showed.
import { z } from 'zod';
import { count, failureSchema, hashSchema, idSchema, runOutcome, sandbox, testPositions } from './fields.js';

const environment = z.object({
  python_version: z.string(),
  installer: z.enum(['uv', 'pip']),
  frozen: z.array(z.string()),
  notes: z.array(z.string()),
});

/** One for each environment, under the same id. */
const baseline = z.object({
  command: z.string(),
  sandbox,
  runs: count,
  /** The slowest run, from which timeouts are scaled. */
  seconds: z.number(),
  /** pytest sessions that the command starts. */
  sessions: count,
  /** Whether ids start at the repository's root. Two sessions with roots of their own could share an id otherwise. */
  has_full_ids: z.boolean().optional(),
  /** Source files that the tests were seen to import from the work tree. */
  imported: z.array(z.string()),
  /** Test files that pytest cannot collect, with the cause. */
  collection_errors: z.array(failureSchema),
  tests: z.array(
    z.object({
      id: z.string(),
      /** `set_aside` is never stored here. It comes from a check of the repository. */
      status: z.enum(['passing', 'failing', 'skipped', 'flaky', 'unstable_id', 'set_aside']),
      seconds: z.number(),
      message: z.string().nullable(),
      /** A later run may skip as many of its subtests, and no more. */
      skipped_subtests: count.optional(),
    }),
  ),
});

/** Why a repository has no usable baseline. Kept for `status`, and never taken as final. */
const setupFailure = z.object({
  environment_id: idSchema,
  outcome: z.string(),
  message: z.string(),
  at: z.string(),
});

/** Something that the original code does, such as reading its caller's frame. */
const habit = z.object({
  kind: z.string(),
  subject: z.string(),
  /** The functions on the stack when it happened, each as `path:name`. */
  functions: z.array(z.string()),
  /** The tests in which it happened. -1 stands for collection. */
  tests: z.array(z.int()),
});

export type Habit = z.infer<typeof habit>;

/** A repository's check of the test engine. */
const repoCheck = z.object({
  environment_id: idSchema,
  check_name: z.enum(['plain_pytest', 'neutral_edit', 'fast_path']),
  passed: z.boolean(),
  detail: z.string(),
  /** Tests that pass at baseline, but are not graded. */
  set_aside: z.array(z.object({ position: count, reason: z.string() })).optional(),
  habits: z.array(habit).optional(),
  /** The screenings from which a sample was checked. */
  screenings: z.array(idSchema).optional(),
});

const trace = z.object({
  environment_id: idSchema,
  analysis_id: idSchema,
  /** False where the suite could not be traced. The tables are then empty, and every edit gets a fresh run. */
  completed: z.boolean(),
  /** Whether the suite passes in a fork of a collected session. */
  can_swap: z.boolean(),
  /** Whether it also passes without pytest's reports and hooks around its ordinary tests. */
  lean: z.boolean(),
  /** Each test that fails alone, with the test from which a run must start for it to pass. */
  dependent_tests: z.array(z.tuple([count, count])),
  /** Tests whose calls could not be followed, so that they run for every function. */
  opaque_tests: testPositions,
  /** Source files that load before a process can be forked for each edit. */
  preloaded: z.array(z.string()),
  tables: z.record(z.string(), hashSchema),
});

const screening = z.object({
  environment_id: idSchema,
  functions: z.array(
    z.object({
      function_id: idSchema,
      outcome: z.enum([...runOutcome.options, 'not_covered', 'unchanged', 'invalid']),
      route: z.enum(['none', 'swap', 'import', 'fresh']),
      failing: testPositions,
      seconds: z.number(),
    }),
  ),
});

/** Whether the fast path gave a removal's verdict, and not a whole run. */
export const isFastVerdict = ({ route, outcome }: { route: string | null; outcome: string }): boolean =>
  route === 'swap' || route === 'import' || outcome === 'not_covered';

export const TESTING_RECORDS = {
  environment,
  baseline,
  setup_failure: setupFailure,
  repo_check: repoCheck,
  trace,
  screening,
};
