// The kinds of job that make and grade attempts.
import { z } from 'zod';
import { priceSchema } from '../schema/agent.js';
import { ATTEMPT_KEY } from '../schema/attempt.js';
import { count, idOf } from '../schema/fields.js';
import type { Stored } from '../schema/subjects.js';

export const EVALUATION_SPECS = [
  z.object({
    kind: z.literal('attempt'),
    ...ATTEMPT_KEY,
    endpoint: z.string().nullable(),
    price: priceSchema.nullable(),
    served_model: z.string().optional(),
    grade_runs: count,
  }),
  z.object({
    kind: z.literal('grade'),
    problem_id: idOf('candidate'),
    attempt_id: idOf('attempt'),
    round: count,
    /** Earlier runs disagreed, so these must vote. */
    needs_vote: z.boolean().optional(),
    grade_runs: count,
  }),
] as const;

export interface EvaluationResults {
  attempt: Stored<'attempt'> | Stored<'attempt_error'>;
  grade: Stored<'grade'>;
}
