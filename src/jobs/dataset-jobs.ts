// The jobs that make problems.
import { z } from 'zod';
import type { Rejection } from '../corruptions/rejection.js';
import { editSchema, splitSchema } from '../corruptions/request.js';
import type { ScreenedMutant } from '../corruptions/shortlist.js';
import { modelConfigSchema, priceSchema } from '../schema/agent.js';
import { idOf, targetSchema } from '../schema/fields.js';
import { relationSchema } from '../schema/problem.js';
import type { Problem, Stored } from '../schema/subjects.js';

const traced = { repo_id: idOf('repo'), trace_id: idOf('trace') };

export const DATASET_SPECS = [
  z.object({
    kind: z.literal('confirm'),
    ...traced,
    edits: z.array(editSchema).min(1),
    relation: relationSchema,
    split: splitSchema.optional(),
  }),
  z.object({
    kind: z.literal('screen_mutants'),
    ...traced,
    targets: z.array(targetSchema),
    seed: z.int(),
    /** A range of each function's mutants, in the order in which they are tried. */
    from: z.int(),
    to: z.int(),
    /** A function that fewer tests run is not worth a try. */
    min_failing: z.int(),
    /** False gives each mutant a whole run. */
    is_fast: z.boolean(),
  }),
  z.object({
    kind: z.literal('write_bug'),
    ...traced,
    target: targetSchema,
    model: modelConfigSchema,
    price: priceSchema.nullable(),
    budgets: z.object({ max_iterations: z.int(), test_budget: z.int() }),
    least: z.object({ failing: z.int(), testFunctions: z.int() }),
    /** Another seed is another try. It is not sent to the model. */
    seed: z.int(),
  }),
] as const;

export interface DatasetResults {
  confirm: Problem | Rejection;
  /** One for each target. */
  screen_mutants: ({ mutants: ScreenedMutant[]; has_more: boolean } | Rejection)[];
  write_bug: Stored<'bug_attempt'> | 'not_covered' | 'too_few_failing' | 'readable_copy';
}
