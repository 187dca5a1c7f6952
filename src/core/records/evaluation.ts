// Runs, attempts and grades.
import { z } from 'zod';
import {
  count,
  failureSchema,
  fileEditSchema,
  hashSchema,
  idSchema,
  runOutcome,
  sandbox,
  testPositions,
} from './fields.js';

export const modeSchema = z.enum(['remove', 'targeted', 'discovery']);

/** Everything that can change what an agent does, and nothing secret. */
export const agentConfigSchema = z.object({
  spec: z.string(),
  max_iterations: count.nullable(),
  test_budget: count.nullable(),
  temperature: z.number().nullable(),
  max_tokens: count.nullable(),
  thinking_budget: count.nullable(),
  base_url: z.string().nullable(),
  /** A hash of the prompts and tool descriptions. */
  harness: z.string().nullable(),
});

/** Attempts that belong to a run. A run that grows gets a further record. */
const run = z.object({
  name: z.string(),
  set_name: z.string(),
  agent: agentConfigSchema,
  /** As the user gave it: null leaves the mode to each problem. */
  mode: modeSchema.nullable(),
  plan: z.array(z.object({ attempt_id: idSchema, problem_id: idSchema, sample: count, mode: modeSchema })),
});

const usage = z.object({
  input_tokens: count.nullable(),
  output_tokens: count.nullable(),
  cached_tokens: count.nullable(),
  reasoning_tokens: count.nullable(),
  cost: z.number().nullable(),
});

const attempt = z.object({
  problem_id: idSchema,
  agent: agentConfigSchema,
  mode: modeSchema,
  sample: count,
  edits: z.array(fileEditSchema),
  patch: hashSchema,
  transcript: hashSchema,
  grade_id: idSchema,
  stop_reason: z.string(),
  right_function: z.boolean(),
  tool_calls: count,
  submissions: z.array(z.object({ grade_id: idSchema })),
  notes: z.array(z.string()),
  usage,
  seconds: z.number(),
});

/** A try that the infrastructure cut short. The next run of the command tries again. */
const attemptError = z.object({ attempt_id: idSchema, message: z.string(), usage, at: z.string() });

const grade = z.object({
  problem_id: idSchema,
  solved: z.boolean(),
  score: z.number(),
  outcome: runOutcome,
  failing: testPositions,
  failures: z.array(failureSchema),
  sandbox,
  seconds: z.number(),
});

export const EVALUATION_RECORDS = { run, attempt, attempt_error: attemptError, grade };

export type Mode = z.infer<typeof modeSchema>;
export type AgentConfig = z.infer<typeof agentConfigSchema>;
export type Usage = z.infer<typeof usage>;
