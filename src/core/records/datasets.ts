// Sets and their problems.
import { z } from 'zod';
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

const scores = z.object({
  difficulty: z.number(),
  local_difficulty: z.number(),
  system_difficulty: z.number(),
  local_difficulty_in_repo: z.number(),
  system_difficulty_in_repo: z.number(),
});

const set = z.object({
  name: z.string(),
  holds: z.enum(['functions', 'problems']),
  sql: z.string(),
  seed: z.int(),
  /** The query's parameters and the sampling flags, for provenance. */
  selection: z.record(z.string(), z.json()),
  created_at: z.string(),
  members: z.array(
    scores.extend({
      function_id: idSchema,
      problem_id: idSchema.nullable(),
      repo_id: idSchema,
      analysis_id: idSchema,
      stratum: z.string().nullable(),
    }),
  ),
});

/** A corrupted tree and what a fresh run of the whole suite made of it. Its id is the problem's id. */
const candidate = z.object({
  repo_id: idSchema,
  environment_id: idSchema,
  method: z.enum(['remove']),
  targets: z.array(targetSchema).min(1),
  edits: z.array(fileEditSchema),
  outcome: runOutcome,
  failing: testPositions,
  failures: z.array(failureSchema),
  /** Tests that are graded, and that the agent neither sees nor hears of. */
  held_out: testPositions,
  /** The test files as the agent sees them, without the held-out tests. Null leaves a file out. */
  shown_tests: z.array(z.object({ path: z.string(), content: hashSchema.nullable() })),
  seconds: z.number(),
});

/** Which candidates are a set's problems. The highest revision for a set and method is current. */
const dataset = z.object({
  set_name: z.string(),
  method: candidate.shape.method,
  revision: count,
  min_failing: count,
  entries: z.array(
    z.object({ function_id: idSchema, problem_id: idSchema.nullable(), rejection: z.string().nullable() }),
  ),
});

export const DATASET_RECORDS = { set, candidate, dataset };
