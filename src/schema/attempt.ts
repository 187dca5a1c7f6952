// One agent's attempt at one problem. Its grade is a record of its own.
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
  sample: count.describe('The sample, from 0'),
  prompts: promptsSchema,
};

const work = z.object({
  /** All that the agent changed. Its grades are found by the id. Absent under grader 1. */
  answer: z
    .object({ id: idSchema, edits: z.array(fileEditSchema), removed: z.array(z.string()), patch: blob })
    .optional(),
  /** The part of that which the grader of the time permitted. */
  edits: z.array(fileEditSchema),
  patch_id: idSchema.describe(
    'From the problem and the graded patch. Attempts that share it share their test runs',
  ),
  patch: blob.describe('The blob that holds its graded patch, as a unified diff'),
  transcript: transcriptBlob,
  stop_reason: z
    .string()
    .describe(
      'solved (the shown tests passed), max_iterations, test_budget, context_full, refused, blocked, time_limit, nonzero_exit or finished',
    ),
  right_function: z.boolean().describe('The patch changes every corrupted function'),
  tool_calls: count,
  test_runs: count,
  ...STEPS,
  notes: z.array(z.string()),
  /** What the safety gate saw, whatever the run's rules. */
  flags: z.array(z.string()),
  had_network: z.boolean().describe('The agent could reach the network, and so the published package'),
  refused_requests: z.array(z.string()).optional(),
  had_shell: z.boolean(),
  /** Where it was made, if its run had followed the server to another address. Empty for the provider's own. */
  moved_to: z.string().optional(),
  usage: usageSchema,
  price: priceSchema.nullable(),
  seconds: z.number().describe("The agent's time, with its test runs and its waits for them"),
});

const attempt = z.object({ ...ATTEMPT_KEY, ...work.shape });

/** A try that was cut short. The next run of the command tries again. */
const attemptError = z.object({
  attempt_id: attemptField,
  at: z.string(),
  message: z.string().describe('What went wrong'),
  was_stopped: z.boolean().describe('The whole command was stopped, so the attempt stayed pending'),
  /** Null where nothing was used. */
  usage: usageSchema.nullable(),
  transcript: transcriptBlob.nullable(),
});

const progress = z.object({
  ...ATTEMPT_KEY,
  started_at: z.string(),
  ...pick(work.shape, 'edits', 'submissions', 'notes', 'flags'),
});

/** A person's attempt so far. Each test run adds a further record. */
const humanStep = referring(progress, { refersTo: 'attempt', idIn: attemptId });

/** Under grader 1 only the graded patch was stored, so that patch is the answer. */
export const answerIdOf = ({
  answer,
  patch_id,
}: Pick<z.infer<typeof attempt>, 'answer' | 'patch_id'>): string => answer?.id ?? patch_id;

/** Stored tool results hold these words where a submission was refused, so they must never change. */
export const UNCOMPILED = ' does not compile: ';

const toolsIn = (calls: { tool: string }[]): string[] => [...new Set(calls.map(({ tool }) => tool))];

export const attempts = storedTable(attempt, (record) => [{ ...record, ...record.usage }], {
  id: idSchema,
  ...omit(work.shape, 'test_runs'),
  ...usageSchema.shape,
  answer_id: ['VARCHAR', '', (row) => answerIdOf(row)],
  whole_patch: [
    'VARCHAR',
    'The same for all that the agent changed, with what was dropped. NULL where that was not stored',
    ({ answer }) => answer?.patch,
  ],
  served_model: [
    'VARCHAR',
    'The model that the server says has replied',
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
    ({ calls }) => calls.some(({ is_error, result }) => is_error && result.includes(UNCOMPILED)),
  ],
  submissions: ['INTEGER', 'Test runs spent', ({ test_runs }) => test_runs],
  // What was handed in without a run of its own counts as the last.
  graded_submission: [
    'INTEGER',
    '',
    ({ submissions, patch_id, test_runs }) =>
      submissions.find((one) => one.patch_id === patch_id)?.submission ?? Math.max(1, test_runs),
  ],
  notes: ['VARCHAR', 'Edits that were dropped, one a line', ({ notes }) => lines(notes)],
  flags: ['VARCHAR[]'],
  tools_used: ['VARCHAR[]', '', ({ calls }) => toolsIn(calls)],
  dangerous_used: ['VARCHAR[]', '', ({ calls }) => toolsIn(calls.filter(({ is_dangerous }) => is_dangerous))],
  refused_requests: [
    'VARCHAR',
    'What a command asked of hosts that it was not allowed, one a line',
    (row) => lines(row.refused_requests),
  ],
  price_date: ['VARCHAR', 'The date of the price that was in force', ({ price }) => price?.date],
});

const errors = storedTable(attemptError, (record) => [{ ...record, ...record.usage }], {
  id: idSchema,
  ...attemptError.shape,
  ...usageSchema.shape,
});

const { attempt_id, transcript, ...failure } = shown('t', errors.columns);
const steps = stepsOf(attempt);

export const ATTEMPT = {
  records: { attempt, attempt_error: attemptError, human_step: humanStep },
  tables: { attempts, ...steps.tables, attempt_errors: errors },
  views: [
    ...steps.views,
    {
      name: 'attempt_errors',
      comment: 'One row per try that was cut short, with what it had used. Later tries do not remove it',
      columns: { attempt_id, failed_at: ['t."at"', 'When, in UTC'], ...failure, transcript_blob: transcript },
      from: 'stored.attempt_errors t',
    },
  ],
} satisfies Subject;
