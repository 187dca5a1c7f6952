// An agent's configuration, and what it uses. These are parts of runs, attempts and a model's tries at a bug.
import { z } from 'zod';
import { blob, count, idSchema, largeCount, nullableText } from './fields.js';

export const modeSchema = z
  .enum(['remove', 'targeted', 'discovery'])
  .describe('remove, targeted or discovery');

/** A model and how it is sampled. Null leaves a setting to the provider. */
export const modelConfigSchema = z.object({
  spec: z.string(),
  temperature: z.number().nullable().describe('The sampling temperature, where one was set'),
  max_tokens: count.nullable().describe('The limit on each reply, where one was sent'),
  thinking_budget: count.nullable().describe('The thinking budget, where one was set'),
  reasoning_effort: nullableText.describe('The reasoning effort, where one was set'),
  api: nullableText.describe("The provider's API: responses, chat or messages"),
  base_url: nullableText.describe("The endpoint on which the run began. NULL for the provider's own"),
});

/** What a command is given. Variables are kept by name, and mounts as the user wrote them. */
export const commandSchema = z.object({
  mounts: z.array(z.string()),
  time_limit: z.number().describe('The seconds that a command may take'),
  network: z.boolean().describe('Whether a command was allowed the whole network'),
  /** It reaches only these, and the endpoints that its variables imply. Absent where the network is open or shut. */
  hosts: z.array(z.string()).optional(),
  variables: z.array(z.string()),
});

/** Everything that can change what an agent does, and nothing secret. Null is a setting that it does not have. */
export const agentConfigSchema = z.object({
  version: z.string().optional().describe('The text that was given to --agent-version'),
  max_iterations: count.nullable().describe('The budget of tool calls. NULL for an agent without tools'),
  test_budget: count.nullable().describe('The budget of test runs. NULL for an agent that has none'),
  tool_set: nullableText.describe('breakpoint or swe. NULL for an agent without tools'),
  ...modelConfigSchema.shape,
  command: commandSchema.nullable(),
  harness: nullableText.describe(
    "A hash of the agent's own files and variables. Where prompts is NULL, it covers the prompts too",
  ),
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
export const rulesSchema = z.object({
  expected_tools: z.array(z.string()),
  forbidden_tools: z.array(z.string()),
  tool_order: z.array(z.string()),
});

/** Absent where the attempt reads none. */
export const promptsSchema = idSchema
  .optional()
  .describe('A hash of the prompts and tool descriptions that the attempt could be sent');

const tokens = largeCount.nullable();

export const usageSchema = z.object({
  input_tokens: tokens.describe('Prompt tokens, cached ones included. NULL where not reported'),
  output_tokens: tokens.describe('Reply tokens, reasoning included. NULL where not reported'),
  cached_tokens: tokens.describe("Prompt tokens read from the provider's cache"),
  cache_write_tokens: tokens.describe("Prompt tokens written to the provider's cache"),
  reasoning_tokens: tokens.describe('Reply tokens spent on reasoning'),
  cost: z
    .number()
    .nonnegative()
    .nullable()
    .describe('US dollars, as the endpoint reports or from the price table. Otherwise NULL, never a guess'),
});

export const transcriptBlob = blob.describe('The blob that holds its turns, as JSON');

export type Mode = z.infer<typeof modeSchema>;
export type ModelConfig = z.infer<typeof modelConfigSchema>;
export type CommandSettings = z.infer<typeof commandSchema>;
export type AgentConfig = z.infer<typeof agentConfigSchema>;
export type Price = z.infer<typeof priceSchema>;
export type Rules = z.infer<typeof rulesSchema>;
export type Usage = z.infer<typeof usageSchema>;
