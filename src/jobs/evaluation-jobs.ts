// The kinds of job that make and grade attempts.
import { z } from 'zod';
import { agentConfigSchema, count, idSchema, modeSchema, priceSchema, type Stored } from '../core/records.js';

export const EVALUATION_SPECS = [
  z.object({
    kind: z.literal('attempt'),
    problem_id: idSchema,
    agent: agentConfigSchema,
    mode: modeSchema,
    sample: count,
    prompts: idSchema.optional(),
    endpoint: z.string().nullable(),
    price: priceSchema.nullable(),
    served_model: z.string().optional(),
    grade_runs: count,
  }),
  z.object({
    kind: z.literal('grade'),
    problem_id: idSchema,
    attempt_id: idSchema,
    round: count,
    /** Earlier runs disagreed, so these must vote. */
    is_disputed: z.boolean().optional(),
    grade_runs: count,
  }),
] as const;

export interface EvaluationResults {
  attempt: Stored<'attempt'> | Stored<'attempt_error'>;
  grade: Stored<'grade'>;
}

export const EVALUATION_HANDLERS = {
  attempt: async () => (await import('./attempt.js')).attemptJob,
  grade: async () => (await import('./grade.js')).gradeJob,
};
