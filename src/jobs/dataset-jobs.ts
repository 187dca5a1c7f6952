// The jobs that make problems.
import { z } from 'zod';
import {
  idSchema,
  modelConfigSchema,
  type Problem,
  priceSchema,
  relationSchema,
  type Stored,
  targetSchema,
} from '../core/records.js';
import type { Rejection } from '../corruptions/rejection.js';
import type { ScreenedMutant } from '../corruptions/shortlist.js';

const traced = { repo_id: idSchema, trace_id: idSchema };

const corruption = z.discriminatedUnion('method', [
  z.object({ method: z.literal('remove') }),
  z.object({ method: z.literal('mutate'), key: z.string() }),
  z.object({
    method: z.literal('written'),
    name: z.string().nullable(),
    invariant: z.string().nullable(),
    writing: z.union([z.object({ code: z.string() }), z.object({ old: z.string(), new: z.string() })]),
  }),
]);

export const DATASET_SPECS = [
  z.object({ kind: z.literal('confirm'), ...traced, target: targetSchema, corruption }),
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
    kind: z.literal('combine'),
    ...traced,
    parts: z.tuple([idSchema], idSchema),
    relation: relationSchema,
  }),
  z.object({
    kind: z.literal('conceal'),
    ...traced,
    problem_id: idSchema,
    declared: z.array(z.string()),
    share: z.number().nullable(),
    seed: z.int(),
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
  combine: Problem | Rejection;
  conceal: Problem | Rejection;
  write_bug: Stored<'bug_attempt'> | 'not_covered' | 'too_few_failing' | 'readable_copy';
}

export const DATASET_HANDLERS = {
  confirm: async () => (await import('./confirm.js')).confirmJob,
  screen_mutants: async () => (await import('./screen-mutants.js')).screenMutantsJob,
  combine: async () => (await import('./combine.js')).combineJob,
  conceal: async () => (await import('./conceal.js')).concealJob,
  write_bug: async () => (await import('./write-bug.js')).writeBugJob,
};
