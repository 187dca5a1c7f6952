// The kinds of job that make and grade attempts.
import { z } from 'zod';
import { agentConfigSchema, idSchema, modeSchema, type Stored } from '../core/records.js';

export const EVALUATION_SPECS = [
  z.object({
    kind: z.literal('attempt'),
    problem_id: idSchema,
    agent: agentConfigSchema,
    mode: modeSchema,
    sample: z.int().nonnegative(),
    endpoint: z.string().nullable(),
  }),
] as const;

export interface EvaluationResults {
  attempt: Stored<'grade'> | Stored<'attempt_error'>;
}

export const EVALUATION_HANDLERS = {
  attempt: async () => (await import('./attempt.js')).attemptJob,
};
