// The request for the job that confirms a problem. It lists the edits and says which tests to hold out.
import { z } from 'zod';
import { idOf, targetSchema } from '../schema/fields.js';
import { earlierVersionSchema } from '../schema/history.js';

export const editSchema = z.discriminatedUnion('by', [
  z.object({ by: z.literal('removal'), target: targetSchema }),
  z.object({ by: z.literal('mutant'), target: targetSchema, key: z.string() }),
  z.object({ by: z.literal('revert'), target: targetSchema, version: earlierVersionSchema }),
  z.object({
    by: z.literal('writing'),
    target: targetSchema,
    name: z.string().nullable(),
    invariant: z.string().nullable(),
    writing: z.union([z.object({ code: z.string() }), z.object({ old: z.string(), new: z.string() })]),
  }),
  /** All the edits of a candidate that is stored already. */
  z.object({ by: z.literal('problem'), problem_id: idOf('candidate') }),
]);

export const splitSchema = z.object({
  /** The files, folders and test ids that are always held out. */
  declared: z.array(z.string()),
  /** The share of the other failing test functions to hold out. */
  share: z.number().nullable(),
  seed: z.int(),
});

export type ProblemEdit = z.infer<typeof editSchema>;
export type TestSplit = z.infer<typeof splitSchema>;
