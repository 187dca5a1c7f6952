// What happened inside an attempt: the model's turns, its tool calls and its submissions. Long texts are shortened
// here, to keep the index small. The transcript's blob has the full texts.
import { z } from 'zod';
import { omit } from '../core/collections.js';
import { usageSchema } from './agent.js';
import { blob, count, idOf, nullableText } from './fields.js';
import { patchField, SCORED, stillFailing } from './grade.js';
import { lines, type Subject, storedTable } from './table.js';
import { shown, type View, type ViewColumns } from './view.js';

const turn = z.object({
  turn: count.describe('The number of the reply in its attempt, from 1'),
  text: z.string().describe('The text of the reply, up to 20,000 characters'),
  reasoning: nullableText.describe(
    "The model's reasoning, if the provider showed it, up to 20,000 characters",
  ),
  finish_reason: z
    .string()
    .describe('Why the reply ended: complete, length (it reached the token limit), refusal or context_full'),
  errors: z.array(z.string()),
  usage: usageSchema.nullable(),
  seconds: z.number().describe('The time spent waiting for the reply, including failed requests'),
  /** The name of the model that replied, according to the server. */
  served_model: z.string().optional(),
});

const toolCall = z.object({
  turn: count.describe('The turn in which the call was made'),
  tool: z.string().describe("The tool's name as the agent wrote it. There may be no such tool"),
  arguments: z
    .string()
    .describe('The arguments as the agent wrote them, up to 20,000 characters. They may not be valid JSON'),
  result: z
    .string()
    .describe(
      'The first 4,000 characters of the tool\'s result. "breakpoint transcript" shows the whole result',
    ),
  result_length: count.describe('The number of characters in the whole result'),
  is_error: z.boolean().describe('The call was invalid, or was not run'),
  is_counted: z
    .boolean()
    .describe(
      'The call counted against the budget. A parallel call that is over the budget is not counted and not run',
    ),
  is_dangerous: z.boolean().describe('The tool can run any command, or overwrite a file'),
  seconds: z.number().describe('The time that the call took'),
});

export const submissionSchema = z.object({
  /** The numbers can have gaps, because an agent may also use test runs on edits that it does not submit. */
  submission: count.describe("Which of the attempt's test runs this submission used, from 1"),
  ...SCORED,
  still_failing: stillFailing,
  passed_shown: z.boolean().describe('The tests that the agent was shown passed'),
  tool_calls: count.describe('The tool calls used so far, including this one'),
  elapsed_seconds: z.number().describe('The seconds since the attempt began'),
  patch_id: patchField,
  patch: blob.describe('The blob that holds the patch, as a unified diff'),
});

export type Submission = z.infer<typeof submissionSchema>;

export const STEPS = {
  turns: z.array(turn),
  calls: z.array(toolCall),
  submissions: z.array(submissionSchema),
};

export const attemptField = idOf('attempt').describe('The attempt');

/** Makes the tables and views for the turns, tool calls and submissions in records of this schema. */
export function stepsOf(
  attempt: z.ZodType<z.infer<z.ZodObject<typeof STEPS>>>,
): Required<Pick<Subject, 'tables' | 'views'>> {
  const { seconds, ...reply } = omit(turn.shape, 'errors', 'served_model');
  const tables = {
    turns: storedTable(
      attempt,
      ({ id, turns }) => turns.map((row) => ({ ...row, ...row.usage, attempt_id: id })),
      {
        attempt_id: attemptField,
        ...reply,
        failed_requests: [
          'INTEGER',
          'Requests that failed before this reply came',
          (row) => row.errors.length,
        ],
        errors: [
          'VARCHAR',
          'The error message of each failed request, one on each line',
          (row) => lines(row.errors),
        ],
        ...usageSchema.shape,
        seconds,
      },
    ),
    tool_calls: storedTable(
      attempt,
      ({ id, calls }) => calls.map((row, at) => ({ ...row, attempt_id: id, call: at + 1 })),
      {
        attempt_id: attemptField,
        call: ['INTEGER', 'The number of the call in its attempt, from 1'],
        ...toolCall.shape,
      },
    ),
    submissions: storedTable(
      attempt,
      ({ id, submissions }) => submissions.map((row) => ({ ...row, attempt_id: id })),
      {
        attempt_id: attemptField,
        ...submissionSchema.shape,
      },
    ),
  };
  const { patch, ...submitted } = shown('t', tables.submissions.columns);
  const view = (
    name: keyof typeof tables,
    row: string,
    columns: ViewColumns = shown<string>('t', tables[name].columns),
  ): View => ({
    name,
    comment: `One row per ${row}`,
    columns,
    from: `stored.${name} t`,
  });
  return {
    tables,
    views: [
      view('turns', 'reply of a model in a finished attempt'),
      view('tool_calls', 'tool call in a finished attempt'),
      view(
        'submissions',
        'patch that an attempt submitted. The score and the counts include held-out tests',
        {
          ...submitted,
          patch_blob: patch,
        },
      ),
    ],
  };
}
