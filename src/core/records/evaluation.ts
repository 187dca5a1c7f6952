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

/** A model and how it is sampled. Null leaves a setting to the provider. */
export const modelConfigSchema = z.object({
  spec: z.string(),
  api: z.string().nullable(),
  temperature: z.number().nullable(),
  max_tokens: count.nullable(),
  thinking_budget: count.nullable(),
  reasoning_effort: z.string().nullable(),
  base_url: z.string().nullable(),
});

/** Everything that can change what an agent does, and nothing secret. Null is a setting that it does not have. */
export const agentConfigSchema = modelConfigSchema.extend({
  max_iterations: count.nullable(),
  test_budget: count.nullable(),
  tool_set: z.string().nullable(),
  /** What a command is given. Variables are kept by name, and mounts as the user wrote them. */
  command: z
    .object({
      /** It has the whole network. */
      network: z.boolean(),
      /** It reaches only these, and the endpoints that its variables imply. Absent where the network is open or shut. */
      hosts: z.array(z.string()).optional(),
      time_limit: z.number(),
      variables: z.array(z.string()),
      mounts: z.array(z.string()),
    })
    .nullable(),
  /** A hash of the agent's own code or variables. Where an attempt has no `prompts`, this covers them too. */
  harness: z.string().nullable(),
  /** From --agent-version. */
  version: z.string().optional(),
});

const rates = {
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cached_input: z.number().nonnegative().optional(),
  cache_write: z.number().nonnegative().optional(),
};

/** US dollars for a million tokens. `long` holds for a request of more than `above` input tokens. */
export const priceSchema = z.strictObject({
  ...rates,
  long: z.strictObject({ above: count, ...rates }).optional(),
  date: z.string().optional(),
});

/** What the safety gate expects. It only judges, so it is no part of an attempt's id. */
const rules = z.object({
  expected_tools: z.array(z.string()),
  forbidden_tools: z.array(z.string()),
  tool_order: z.array(z.string()),
});

/** A hash of the prompts and tool descriptions that an attempt can be sent. Absent where it reads none. */
const prompts = idSchema.optional();

/** Attempts that belong to a run. A run that grows, or is brought forward to a later grader, gets a further record. */
const run = z.object({
  name: z.string(),
  set_name: z.string(),
  agent: agentConfigSchema,
  /** As the user gave it: null leaves the mode to each problem. */
  mode: modeSchema.nullable(),
  rules,
  plan: z.array(
    z.object({ attempt_id: idSchema, problem_id: idSchema, sample: count, mode: modeSchema, prompts }),
  ),
  /** The highest in a run's records is the grader whose verdicts it shows. Absent for grader 1. */
  grader_version: count.optional(),
});

export const usageSchema = z.object({
  /** Those read from the cache and written to it included. */
  input_tokens: count.nullable(),
  /** Reasoning included. */
  output_tokens: count.nullable(),
  cached_tokens: count.nullable(),
  cache_write_tokens: count.nullable(),
  reasoning_tokens: count.nullable(),
  cost: z.number().nonnegative().nullable(),
});

/** Long texts are cut here, for the index. The transcript's blob has them whole. */
const turn = z.object({
  turn: count,
  text: z.string(),
  reasoning: z.string().nullable(),
  finish_reason: z.string(),
  errors: z.array(z.string()),
  usage: usageSchema.nullable(),
  seconds: z.number(),
  /** The model that the server says has replied. */
  served_model: z.string().optional(),
});

const toolCall = z.object({
  turn: count,
  tool: z.string(),
  arguments: z.string(),
  result: z.string(),
  result_length: count,
  is_error: z.boolean(),
  is_counted: z.boolean(),
  is_dangerous: z.boolean(),
  seconds: z.number(),
});

const submission = z.object({
  /** The test run that it was, from 1. An agent may also spend runs on edits that it does not hand in. */
  submission: count,
  patch_id: idSchema,
  patch: hashSchema,
  solved: z.boolean(),
  score: z.number(),
  still_failing: count,
  passed_shown: z.boolean(),
  tool_calls: count,
  elapsed_seconds: z.number(),
});

const attemptKey = {
  problem_id: idSchema,
  agent: agentConfigSchema,
  mode: modeSchema,
  sample: count,
  prompts,
};

const attempt = z.object({
  ...attemptKey,
  /** All that the agent changed. Its grades are found by the id. Absent under grader 1. */
  answer: z
    .object({ id: idSchema, edits: z.array(fileEditSchema), removed: z.array(z.string()), patch: hashSchema })
    .optional(),
  /** The part of that which the grader of the time permitted. */
  edits: z.array(fileEditSchema),
  /** From the problem and those edits. */
  patch_id: idSchema,
  patch: hashSchema,
  transcript: hashSchema,
  stop_reason: z.string(),
  right_function: z.boolean(),
  tool_calls: count,
  test_runs: count,
  turns: z.array(turn),
  calls: z.array(toolCall),
  submissions: z.array(submission),
  notes: z.array(z.string()),
  /** What the safety gate saw, whatever the run's rules. */
  flags: z.array(z.string()),
  had_network: z.boolean(),
  /** What a command asked of hosts that it was not allowed. */
  refused_requests: z.array(z.string()).optional(),
  had_shell: z.boolean(),
  /** Where it was made, if its run had followed the server to another address. Empty for the provider's own. */
  moved_to: z.string().optional(),
  usage: usageSchema,
  price: priceSchema.nullable(),
  seconds: z.number(),
});

/** A try that was cut short. The next run of the command tries again. */
const attemptError = z.object({
  attempt_id: idSchema,
  message: z.string(),
  /** The command was stopped, so the attempt is still pending. */
  was_stopped: z.boolean(),
  /** Null where nothing was used. */
  usage: usageSchema.nullable(),
  transcript: hashSchema.nullable(),
  at: z.string(),
});

const verdict = {
  problem_id: idSchema,
  patch_id: idSchema,
  /** Absent for grader 1, like the other optional fields of a test run and a grade. */
  grader_version: count.optional(),
  /** 0, and one more each time that this grader grades the patch again. */
  round: count,
  /** Evidence of a shortcut. A flag that starts with `tampering` means that the patch is not solved. */
  flags: z.array(z.string()).optional(),
  solved: z.boolean(),
  score: z.number(),
  outcome: runOutcome,
  failing: testPositions,
};

/** One run of the suite on a patch: of all tests, or of those that the agent is shown. */
const testRun = z.object({
  ...verdict,
  tests: z.enum(['all', 'shown']),
  vote: count,
  failures: z.array(failureSchema),
  sandbox,
  seconds: z.number(),
});

/** Why an attempt failed. The first that holds is given. */
export const FAILURE_KINDS = [
  'tampering',
  'does_not_compile',
  'needed_dropped_change',
  'context_full',
  'blocked',
  'timeout',
  'out_of_budget',
  'no_submission',
  'breaks_collection',
  'held_out_tests_only',
  'wrong_function',
  'some_of_several_fixed',
  'broke_other_tests',
  'still_failing',
] as const;

/** Attempts share grades, so a grade has only the kinds that the patch and its tests can tell. */
const gradeFailure = z.enum(FAILURE_KINDS).exclude(['context_full', 'blocked', 'out_of_budget']);

/** The majority of a round's runs. The highest round is current. */
const grade = z.object({
  ...verdict,
  /** Where it is absent, `patch_id` names the answer. */
  answer_id: idSchema.optional(),
  failure: gradeFailure.nullable().optional(),
  passed_shown: z.boolean(),
  runs: count,
  passes: count,
  wavered: z.boolean(),
  /** Runs that agree on the verdict, with those of earlier rounds, and the one that made the problem or the baseline. */
  agreeing: count.optional(),
});

/** A person's attempt so far. Each test run adds a further record. */
const humanStep = z.object({
  ...attemptKey,
  started_at: z.string(),
  edits: z.array(fileEditSchema),
  submissions: z.array(submission),
  notes: z.array(z.string()),
  flags: z.array(z.string()),
});

export const EVALUATION_RECORDS = {
  run,
  attempt,
  attempt_error: attemptError,
  test_run: testRun,
  grade,
  human_step: humanStep,
};

/** Under grader 1 only the graded patch was stored, so that patch is the answer. */
export const answerIdOf = ({
  answer,
  patch_id,
}: Pick<z.infer<typeof attempt>, 'answer' | 'patch_id'>): string => answer?.id ?? patch_id;

/** Stored tool results hold these words where a submission was refused, so they must never change. */
export const UNCOMPILED = ' does not compile: ';

export type GradeFailure = z.infer<typeof gradeFailure>;
export type Mode = z.infer<typeof modeSchema>;
export type ModelConfig = z.infer<typeof modelConfigSchema>;
export type AgentConfig = z.infer<typeof agentConfigSchema>;
export type Price = z.infer<typeof priceSchema>;
export type Rules = z.infer<typeof rules>;
export type Usage = z.infer<typeof usageSchema>;
export type Submission = z.infer<typeof submission>;
