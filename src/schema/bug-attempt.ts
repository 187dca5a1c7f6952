// A model's try at writing a bug into one function. An interrupted try has a different id from a finished try.
import { z } from 'zod';
import { modelConfigSchema, priceSchema, transcriptBlob, usageSchema } from './agent.js';
import { count, functionField, idOf, nullableText } from './fields.js';
import { type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

const bugAttempt = z.object({
  repo_id: idOf('repo'),
  function_id: functionField,
  model: modelConfigSchema,
  /** The candidate made from the last submission, if the tests were run on it. */
  candidate_id: idOf('candidate').nullable(),
  rejection: nullableText.describe(
    'Why no bug was accepted: the verdict on the last submission, no_submission or model_error',
  ),
  verdicts: z.array(z.string()),
  stop_reason: nullableText.describe(
    'Why the try ended: solved (a bug was accepted), max_iterations, test_budget, context_full, refused or blocked',
  ),
  tool_calls: count.describe('The number of tool calls used'),
  test_runs: count.describe('The number of test runs used'),
  max_iterations: count.describe('The budget of tool calls'),
  test_budget: count.describe('The budget of test runs'),
  usage: usageSchema,
  price: priceSchema.nullable(),
  transcript: transcriptBlob,
  seconds: z.number().describe('The time that the try took, including its test runs'),
  error: nullableText.describe('The error that interrupted the try'),
});

const table = storedTable(bugAttempt, (record) => [{ ...record, ...record.usage }], {
  ...bugAttempt.shape,
  ...usageSchema.shape,
  model: ['VARCHAR', 'The model, as given to --model', ({ model }) => model.spec],
  verdicts: ['VARCHAR', 'The verdict on each submission, in order', ({ verdicts }) => verdicts.join(', ')],
});

const { function_id, model, seconds, error, transcript, ...rest } = shown('t', table.columns);

const view: View = {
  name: 'bug_attempts',
  comment: 'One row per try by a model at writing a bug, including interrupted tries',
  columns: {
    repo: repoColumn(),
    function_id,
    model,
    problem_id: [
      'CASE WHEN t.rejection IS NULL THEN t.candidate_id END',
      'The problem made from the accepted bug, before any test was held out',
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
