// What happened inside an attempt: the model's turns, its tool calls and its submissions. Long texts are cut here, for
// the index. The transcript's blob has them whole.
import { z } from 'zod';
import { omit } from '../core/collections.js';
import { usageSchema } from './agent.js';
import { blob, count, idOf, nullableText } from './fields.js';
import { patchField, SCORED, stillFailing } from './grade.js';
import { lines, type Subject, storedTable } from './table.js';
import { shown, type View, type ViewColumns } from './view.js';

const turn = z.object({
  turn: count.describe('From 1'),
  text: z.string().describe('What it said, up to 20,000 characters'),
  reasoning: nullableText.describe('What the provider showed of its reasoning, up to 20,000 characters'),
  finish_reason: z.string().describe('complete, length (the token limit), refusal or context_full'),
  errors: z.array(z.string()),
  usage: usageSchema.nullable(),
  seconds: z.number().describe('The wait for the reply, with those requests'),
  /** The model that the server says has replied. */
  served_model: z.string().optional(),
});

const toolCall = z.object({
  turn: count.describe('The turn that made it'),
  tool: z.string().describe('The name that was called, which may be no tool'),
  arguments: z.string().describe('As written, which may not be JSON. Up to 20,000 characters'),
  result: z.string().describe('The first 4,000 characters of its answer. "breakpoint transcript" shows all'),
  result_length: count.describe('The characters in the whole answer'),
  is_error: z.boolean().describe('The call was wrong, or was not run'),
  is_counted: z
    .boolean()
    .describe('It spent a tool call. A parallel call past the budget does not, and is not run'),
  is_dangerous: z.boolean().describe('The tool can run any command, or overwrite a file'),
  seconds: z.number().describe('The time that it took'),
});

export const submissionSchema = z.object({
  /** An agent may also spend runs on edits that it does not hand in. */
  submission: count.describe('The test run that it spent, from 1'),
  ...SCORED,
  still_failing: stillFailing,
  passed_shown: z.boolean().describe('The tests that the agent was shown passed'),
  tool_calls: count.describe('Tool calls spent so far, this one included'),
  elapsed_seconds: z.number().describe('Since the attempt began'),
  patch_id: patchField,
  patch: blob.describe('The blob that holds its unified diff'),
});

export type Submission = z.infer<typeof submissionSchema>;

export const STEPS = {
  turns: z.array(turn),
  calls: z.array(toolCall),
  submissions: z.array(submissionSchema),
};

export const attemptField = idOf('attempt').describe('The attempt');

/** The tables and views of the steps in each record of this kind. */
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
        errors: ['VARCHAR', 'What each of those said, one a line', (row) => lines(row.errors)],
        ...usageSchema.shape,
        seconds,
      },
    ),
    tool_calls: storedTable(
      attempt,
      ({ id, calls }) => calls.map((row, at) => ({ ...row, attempt_id: id, call: at + 1 })),
      {
        attempt_id: attemptField,
        call: ['INTEGER', 'From 1'],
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
      view('submissions', 'patch that an attempt submitted. Its figures count held-out tests too', {
        ...submitted,
        patch_blob: patch,
      }),
    ],
  };
}
