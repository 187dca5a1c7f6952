// Sets and their problems.
import { z } from 'zod';
import { modelConfigSchema, priceSchema, usageSchema } from './evaluation.js';
import {
  count,
  failureSchema,
  fileEditSchema,
  hashSchema,
  idSchema,
  runOutcome,
  targetSchema,
  testPositions,
} from './fields.js';

export const memberSchema = z.object({
  function_id: idSchema,
  problem_id: idSchema.nullable(),
  repo_id: idSchema,
  analysis_id: idSchema,
  stratum: z.string().nullable(),
  difficulty: z.number().nullable(),
  local_difficulty: z.number().nullable(),
  system_difficulty: z.number().nullable(),
  local_difficulty_in_repo: z.number().nullable(),
  system_difficulty_in_repo: z.number().nullable(),
});

const set = z.object({
  name: z.string(),
  holds: z.enum(['functions', 'problems', 'tasks']),
  sql: z.string(),
  seed: z.int(),
  /** The query's parameters and the sampling flags, for provenance. */
  selection: z.record(z.string(), z.json()),
  created_at: z.string(),
  members: z.array(memberSchema),
  /** What `corrupt` needs in order to keep the strata. Absent where a set was not sampled from functions. */
  refill: z
    .object({
      /** Every cell in order, empty ones too, with its bin in each column. */
      cells: z.array(z.object({ stratum: z.string().nullable(), bins: z.array(z.string()) })),
      /** The rows that were not taken, in seeded order, as a JSON list of members. */
      reserve: hashSchema,
      max_per_repo: count.nullable(),
    })
    .optional(),
  /** The sets with which it must share no function, or no repository. */
  apart_from: z.array(z.object({ set: z.string(), by: z.enum(['function', 'repo']) })).optional(),
  /** Files, folders and test ids that no problem of the set shows to an agent. */
  hidden_tests: z.array(z.string()).optional(),
});

const method = z.enum(['remove', 'mutate', 'llm', 'written']);
export const relationSchema = z.enum(['related', 'unrelated']).nullable();

/** What is known of one corruption from the way it was made. */
const bug = z.object({
  mutator: z.string().nullable(),
  invariant: z.string().nullable(),
  bug_name: z.string().nullable(),
});

/** How plainly the failing tests that an agent sees point at one corruption. Null where no trace says. */
const clues = z.object({
  /** The first line that differs from the original. */
  line: count,
  test_distance: count.nullable(),
  in_traceback: z.boolean(),
  ochiai_rank: z.number().nullable(),
});

/** A corrupted tree and what a fresh run of the whole suite made of it. Its id is the problem's id. */
const candidate = z.object({
  repo_id: idSchema,
  environment_id: idSchema,
  method,
  targets: z.array(targetSchema).min(1),
  /** One for each target. */
  parts: z.array(bug.extend(clues.shape)),
  relation: relationSchema,
  edits: z.array(fileEditSchema),
  outcome: runOutcome,
  failing: testPositions,
  /** The first few causes, among the tests that are shown. */
  failures: z.array(failureSchema),
  /** The same corruptions with every test shown, where this one hides some. */
  base_id: idSchema.nullable(),
  /** Tests that are graded, and that the agent neither sees nor hears of. */
  held_out: testPositions,
  /** The test files as the agent sees them, without the held-out tests. Null leaves a file out. */
  shown_tests: z.array(z.object({ path: z.string(), content: hashSchema.nullable() })),
  features: z.object({
    is_crash: z.boolean(),
    functions_run: count.nullable(),
    corruption_distance: count.nullable(),
    patch_lines: count,
    patch_bytes: count,
  }),
  seconds: z.number(),
});

/** What the fast path made of some mutants of one function. */
const mutantScreening = z.object({
  repo_id: idSchema,
  environment_id: idSchema,
  function_id: idSchema,
  mutants: z.array(
    z.object({
      key: z.string(),
      mutator: z.string(),
      invariant: z.string(),
      line: count,
      before: z.string(),
      after: z.string(),
      outcome: z.enum([...runOutcome.options, 'not_covered', 'unchanged', 'invalid']),
      /** The fast path stops counting at the job's limit. */
      failing_tests: count,
      /** The same, with the cases of a parametrized test counted once. */
      failing_functions: count,
      /** Null where the route that it took does not say. */
      is_crash: z.boolean().nullable(),
      in_traceback: z.boolean().nullable(),
    }),
  ),
});

/** A model's try at writing a bug into one function. One that was cut short has an id of its own. */
const bugAttempt = z.object({
  repo_id: idSchema,
  function_id: idSchema,
  model: modelConfigSchema,
  max_iterations: count,
  test_budget: count,
  /** The candidate of its last submission, where the tests were run on that. */
  candidate_id: idSchema.nullable(),
  rejection: z.string().nullable(),
  /** What became of each submission: accepted, or a reason. */
  verdicts: z.array(z.string()),
  stop_reason: z.string().nullable(),
  tool_calls: count,
  test_runs: count,
  usage: usageSchema,
  price: priceSchema.nullable(),
  transcript: hashSchema,
  error: z.string().nullable(),
  seconds: z.number(),
});

/** Which candidates are a set's problems. The highest revision for a set, method, K and relation is current. */
const dataset = z.object({
  set_name: z.string(),
  method,
  n_corruptions: count,
  relation: relationSchema,
  revision: count,
  min_failing: count,
  /** The other flags of `corrupt` that decide its problems. */
  settings: z.record(z.string(), z.json()),
  entries: z.array(
    memberSchema.extend({
      rejection: z.string().nullable(),
      /** A fresh run of the whole suite decided it. */
      is_confirmed: z.boolean(),
      /** It came from the reserve, in the place of one that was rejected. */
      is_refill: z.boolean(),
    }),
  ),
});

export type Member = z.infer<typeof memberSchema>;
export type Bug = z.infer<typeof bug>;

export const DATASET_RECORDS = {
  set,
  candidate,
  mutant_screening: mutantScreening,
  bug_attempt: bugAttempt,
  dataset,
};
