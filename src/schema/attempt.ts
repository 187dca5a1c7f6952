// One agent's attempt at one problem. The grade is a separate record.
import { z } from 'zod';
import { omit, pick } from '../core/collections.js';
import {
  agentConfigSchema,
  modeSchema,
  priceSchema,
  promptsSchema,
  transcriptBlob,
  usageSchema,
} from './agent.js';
import { attemptField, STEPS, stepsOf } from './attempt-steps.js';
import { blob, count, fileEditSchema, idOf, idSchema } from './fields.js';
import { attemptId } from './ids.js';
import { referring } from './references.js';
import { lines, type Subject, storedTable } from './table.js';
import { shown } from './view.js';

export const ATTEMPT_KEY = {
  problem_id: idOf('candidate'),
  agent: agentConfigSchema,
  mode: modeSchema,
  sample: count.describe('The number of this attempt among the independent attempts at the problem, from 0'),
  prompts: promptsSchema,
  /** For `replay:`, a hash of the answer. */
  replayed: idSchema.optional(),
};

const work = z.object({
  /** Everything that the agent changed. Grades refer to it by its id. Absent in attempts made under grader 1. */
  answer: z
    .object({ id: idSchema, edits: z.array(fileEditSchema), removed: z.array(z.string()), patch: blob })
    .optional(),
  /** The part of the answer that the grader permitted when the attempt was made. */
  edits: z.array(fileEditSchema),
  patch_id: idSchema.describe(
    'An id made from the problem and the graded patch. Attempts with the same patch_id share their test runs',
  ),
  patch: blob.describe('The blob that holds the graded patch, as a unified diff'),
  transcript: transcriptBlob,
  stop_reason: z
    .string()
    .describe(
      'Why the attempt ended: solved (the shown tests passed, and the agent was told of no others), max_iterations, test_budget, context_full, refused, blocked, time_limit, nonzero_exit, not_applied (a replayed answer is empty, does not compile or does not fit) or finished',
    ),
  right_function: z.boolean().describe('The patch changes every corrupted function'),
  tool_calls: count,
  test_runs: count,
  ...STEPS,
  notes: z.array(z.string()),
  /** The safety gate's flags that do not depend on the run's rules. */
  flags: z.array(z.string()),
  had_network: z
    .boolean()
    .describe('The agent could reach the network, so it could have downloaded the original code'),
  refused_requests: z.array(z.string()).optional(),
  had_shell: z.boolean(),
  context_drops: count
    .optional()
    .describe(
      "How many times old tool output was dropped to make room in the model's context. NULL if none was dropped",
    ),
  /**
   * The server's address for this attempt, if the run had moved to a new address. An empty string means the provider's
   * own address.
   */
  moved_to: z.string().optional(),
  usage: usageSchema,
  /** The further keys of the usage that the agent reported, as a JSON object. */
  extra: z.string().optional(),
  price: priceSchema.nullable(),
  seconds: z
    .number()
    .describe('The time that the attempt took, including its test runs and the time spent waiting for them'),
});

const attempt = z.object({ ...ATTEMPT_KEY, ...work.shape });

/** A try at an attempt that was interrupted. Running the command again makes a new try. */
const attemptError = z.object({
  attempt_id: attemptField,
  at: z.string(),
  message: z.string().describe('What went wrong'),
  was_stopped: z
    .boolean()
    .describe('The whole command was stopped, so the attempt stayed pending and does not count as an error'),
  /** Null if the try used no tokens. */
  usage: usageSchema.nullable(),
  transcript: transcriptBlob.nullable(),
});

const progress = z.object({
  ...ATTEMPT_KEY,
  started_at: z.string(),
  ...pick(work.shape, 'edits', 'submissions', 'notes', 'flags'),
});

/** The state of a person's unfinished attempt. Each test run adds another record. */
const humanStep = referring(progress, { refersTo: 'attempt', idIn: attemptId });

/** Under grader 1 only the graded patch was stored, so that patch is the answer. */
export const answerIdOf = ({
  answer,
  patch_id,
}: Pick<z.infer<typeof attempt>, 'answer' | 'patch_id'>): string => answer?.id ?? patch_id;

/**
 * Stored tool results contain these words if a submission did not compile. We search for them, so never change them.
 */
export const UNCOMPILED = ' does not compile: ';

const toolsIn = (calls: { tool: string }[]): string[] => [...new Set(calls.map(({ tool }) => tool))];

export const attempts = storedTable(attempt, (record) => [{ ...record, ...record.usage }], {
  id: idSchema,
  ...omit(work.shape, 'test_runs'),
  ...usageSchema.shape,
  answer_id: ['VARCHAR', '', (row) => answerIdOf(row)],
  whole_patch: [
    'VARCHAR',
    'The blob that holds a diff of everything that the agent changed, including edits that the grader dropped. NULL if that was not stored',
    ({ answer }) => answer?.patch,
  ],
  served_model: [
    'VARCHAR',
    'The name of the model that replied, according to the server',
    ({ turns }) => turns.find(({ served_model }) => served_model)?.served_model,
  ],
  turns: ['INTEGER', '', ({ turns }) => turns.length],
  cut_replies: [
    'INTEGER',
    '',
    ({ turns }) => turns.filter(({ finish_reason }) => finish_reason === 'length').length,
  ],
  refused_uncompiled: [
    'BOOLEAN',
    '',
    ({ calls, notes, stop_reason }) =>
      calls.some(({ is_error, result }) => is_error && result.includes(UNCOMPILED)) ||
      (stop_reason === 'not_applied' && notes.some((note) => note.includes(UNCOMPILED))),
  ],
  submissions: ['INTEGER', 'The number of test runs that the attempt used', ({ test_runs }) => test_runs],
  // If the graded patch had no test run of its own, it counts as the last submission.
  graded_submission: [
    'INTEGER',
    '',
    ({ submissions, patch_id, test_runs }) =>
      submissions.find((one) => one.patch_id === patch_id)?.submission ?? Math.max(1, test_runs),
  ],
  notes: [
    'VARCHAR',
    'The edits that the grader dropped, or why a replayed answer could not be applied, one on each line',
    ({ notes }) => lines(notes),
  ],
  flags: ['VARCHAR[]'],
  tools_used: ['VARCHAR[]', '', ({ calls }) => toolsIn(calls)],
  dangerous_used: ['VARCHAR[]', '', ({ calls }) => toolsIn(calls.filter(({ is_dangerous }) => is_dangerous))],
  refused_requests: [
    'VARCHAR',
    "A command agent's requests to hosts that it was not allowed to reach, one on each line",
    (row) => lines(row.refused_requests),
  ],
  price_date: [
    'VARCHAR',
    'The date of the price that the cost was computed from',
    ({ price }) => price?.date,
  ],
});

const TYPES: Record<string, string> = { number: 'DOUBLE', boolean: 'BOOLEAN' };

/** A row for each key of each attempt's `extra`. A null value has no type. */
const usageKeys = storedTable(
  attempt,
  ({ extra = '{}' }) =>
    Object.entries(JSON.parse(extra)).map(([name, value]) => ({
      name,
      type: value === null ? null : (TYPES[typeof value] ?? 'VARCHAR'),
    })),
  { name: ['VARCHAR'], type: ['VARCHAR'] },
);

const errors = storedTable(attemptError, (record) => [{ ...record, ...record.usage }], {
  id: idSchema,
  ...attemptError.shape,
  ...usageSchema.shape,
});

const { attempt_id, transcript, ...failure } = shown('t', errors.columns);
const steps = stepsOf(attempt);

export const ATTEMPT = {
  records: { attempt, attempt_error: attemptError, human_step: humanStep },
  tables: { attempts, ...steps.tables, attempt_errors: errors, usage_keys: usageKeys },
  views: [
    ...steps.views,
    {
      name: 'attempt_errors',
      comment:
        'One row per interrupted try at an attempt, with its tokens and cost. The row stays after a later try succeeds',
      columns: {
        attempt_id,
        failed_at: ['t."at"', 'When the try failed, in UTC'],
        ...failure,
        transcript_blob: transcript,
      },
      from: 'stored.attempt_errors t',
    },
  ],
} satisfies Subject;
