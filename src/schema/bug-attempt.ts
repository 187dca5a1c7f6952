// A model's try at writing a bug into one function. One that was cut short has an id of its own.
import { z } from 'zod';
import { modelConfigSchema, priceSchema, transcriptBlob, usageSchema } from './agent.js';
import { count, functionField, idOf, nullableText } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

const bugAttempt = z.object({
  repo_id: idOf('repo'),
  function_id: functionField,
  model: modelConfigSchema,
  /** The candidate of its last submission, where the tests were run on that. */
  candidate_id: idOf('candidate').nullable(),
  rejection: nullableText.describe(
    'Why none was: the verdict on its last submission, no_submission or model_error',
  ),
  verdicts: z.array(z.string()),
  stop_reason: nullableText.describe(
    'solved once a bug is accepted, else max_iterations, test_budget, context_full, refused or blocked',
  ),
  tool_calls: count.describe('Tool calls spent'),
  test_runs: count.describe('Test runs spent'),
  max_iterations: count.describe('The budget of tool calls'),
  test_budget: count.describe('The budget of test runs'),
  usage: usageSchema,
  price: priceSchema.nullable(),
  transcript: transcriptBlob,
  seconds: z.number().describe('Its time, with its test runs'),
  error: nullableText.describe('What cut it short'),
});

const table = storedTable(bugAttempt, (record) => [{ ...record, ...record.usage }], {
  ...bugAttempt.shape,
  ...usageSchema.shape,
  model: ['VARCHAR', 'The model, as given to --model', ({ model }) => model.spec],
  verdicts: ['VARCHAR', 'What became of each submission, in order', ({ verdicts }) => verdicts.join(', ')],
});

const { function_id, model, seconds, error, transcript, ...rest } = shown('t', table.columns);

const view: View = {
  name: 'bug_attempts',
  comment: "One row per model's try at writing a bug, those that were cut short included",
  columns: {
    repo: repoColumn(),
    function_id,
    model,
    problem_id: [
      'CASE WHEN t.rejection IS NULL THEN t.candidate_id END',
      'The bug that was accepted, with no test hidden',
    ],
    ...rest,
    seconds,
    error,
    transcript_blob: transcript,
  },
  from: 'stored.bug_attempts t JOIN stored.repos r ON r.id = t.repo_id',
};

export const BUG_ATTEMPT = {
  records: { bug_attempt: bugAttempt },
  tables: { bug_attempts: table },
  views: [view],
} satisfies Subject;
