// An agent's configuration, and the tokens and money that it uses. Runs, attempts and a model's tries at writing a bug
// all include these.
import { z } from 'zod';
import { blob, count, idSchema, largeCount, nullableText } from './fields.js';

export const modeSchema = z
  .enum(['remove', 'targeted', 'discovery'])
  .describe('The mode, which decides what the agent is told: remove, targeted or discovery');

/**
 * What gives a problem prompts and tools of its own: it is a region, or the agent is told that unseen tests count.
 */
export const traitSchema = z.enum(['region', 'unseen_tests']);

/** The budgets that grow with a region, unless the user sets them. Null means that the agent has no such budget. */
export const budgetsSchema = z.object({
  max_iterations: count.nullable(),
  test_budget: count.nullable(),
  max_tokens: count.nullable(),
  time_limit: z.number().nullable(),
});

/** A model and how it is sampled. Null leaves a setting to the provider. */
export const modelConfigSchema = z.object({
  spec: z.string(),
  temperature: z.number().nullable().describe('The sampling temperature. NULL if none was set'),
  max_tokens: count
    .nullable()
    .describe(
      "The run's limit on the tokens of one reply, before it grows with a region. NULL if no limit was sent",
    ),
  thinking_budget: count
    .nullable()
    .describe('The tokens that the model could use for reasoning. NULL if no budget was set'),
  reasoning_effort: nullableText.describe('The reasoning effort. NULL if none was set'),
  api: nullableText.describe("The provider's API: responses, chat or messages"),
  base_url: nullableText.describe(
    "The address of the model server when the run began. NULL for the provider's own address",
  ),
});

/**
 * The settings of a command agent. Only the names of variables are stored. Mounts are stored as the user wrote them.
 */
export const commandSchema = z.object({
  mounts: z.array(z.string()),
  time_limit: z
    .number()
    .describe(
      "The run's time limit for each attempt of a command agent, in seconds, before it grows with a region",
    ),
  network: z.boolean().describe('A command agent was allowed to use the whole network'),
  /**
   * The command can reach only these hosts and the model servers that its variables imply. Absent if it has the whole
   * network or no network.
   */
  hosts: z.array(z.string()).optional(),
  variables: z.array(z.string()),
});

/** Everything that can change what an agent does, except secrets. A setting that the agent does not have is null. */
export const agentConfigSchema = z.object({
  version: z.string().optional().describe('The text that was given to --agent-version'),
  instructions: z.string().optional().describe('The text that --instructions added to the brief'),
  max_iterations: count
    .nullable()
    .describe(
      "The run's budget of tool calls, before it grows with a region. NULL for an agent without tools",
    ),
  test_budget: count
    .nullable()
    .describe(
      "The run's budget of test runs, before it grows with a region. NULL for an agent without such a budget",
    ),
  tool_set: nullableText.describe("The agent's tools: breakpoint or swe. NULL for an agent without tools"),
  ...modelConfigSchema.shape,
  command: commandSchema.nullable(),
  harness: nullableText.describe(
    "A hash of the agent's own files and variables. If the column prompts is NULL, this hash also covers the prompts. For replay:, it is NULL until a stored answer changes",
  ),
});

const rates = {
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cached_input: z.number().nonnegative().optional(),
  cache_write: z.number().nonnegative().optional(),
};

/** US dollars for a million tokens. The `long` rates apply to a request with more than `above` input tokens. */
export const priceSchema = z.strictObject({
  ...rates,
  long: z.strictObject({ above: count, ...rates }).optional(),
  date: z.string().optional(),
});

/** The safety gate's rules. They do not change what the agent does, so they are not part of an attempt's id. */
export const rulesSchema = z.object({
  expected_tools: z.array(z.string()),
  forbidden_tools: z.array(z.string()),
  tool_order: z.array(z.string()),
});

/** Absent for an agent that is sent no prompts. */
export const promptsSchema = idSchema
  .optional()
  .describe('A hash of the prompts and tool descriptions that the attempt could be sent');

/** A patch, or one function of an answer that was made elsewhere. */
export const answerPartSchema = z.union([
  z.object({ form: z.literal('patch'), text: z.string() }),
  z.object({
    form: z.enum(['code', 'body']),
    text: z.string(),
    path: z.string(),
    qualname: z.string(),
    ordinal: count,
  }),
]);

const tokens = largeCount.nullable();

export const usageSchema = z.object({
  input_tokens: tokens.describe('Prompt tokens, including cached tokens. NULL if they were not reported'),
  output_tokens: tokens.describe('Reply tokens, including reasoning tokens. NULL if they were not reported'),
  cached_tokens: tokens.describe("Prompt tokens read from the provider's cache"),
  cache_write_tokens: tokens.describe("Prompt tokens written to the provider's cache"),
  reasoning_tokens: tokens.describe('Reply tokens spent on reasoning'),
  cost: z
    .number()
    .nonnegative()
    .nullable()
    .describe(
      'The cost in US dollars, as the server reported it or computed from the price table. NULL if it is unknown',
    ),
});

export const transcriptBlob = blob.describe('The blob that holds the transcript, as JSON');

export type Mode = z.infer<typeof modeSchema>;
export type Trait = z.infer<typeof traitSchema>;
export type AttemptBudgets = z.infer<typeof budgetsSchema>;
export type ModelConfig = z.infer<typeof modelConfigSchema>;
export type CommandSettings = z.infer<typeof commandSchema>;
export type AgentConfig = z.infer<typeof agentConfigSchema>;
export type AnswerPart = z.infer<typeof answerPartSchema>;
export type Price = z.infer<typeof priceSchema>;
export type Rules = z.infer<typeof rulesSchema>;
export type Usage = z.infer<typeof usageSchema>;

/** These agents check that a problem is sound, and are never compared or pooled with others. `nop` is Harbor's noop. */
export const CHECKS = ['oracle', 'noop', 'nop'];

/** SQL on `results`. Another benchmark may call a real agent "oracle", so among imports only Harbor's trials count. */
export const IS_CHECK = `CASE WHEN agent NOT IN ('${CHECKS.join("', '")}') THEN false
  ELSE NOT is_imported OR (extra->>'trial_name') IS NOT NULL END`;
