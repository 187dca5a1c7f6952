// tokenjam-bench: two models on the same tasks.
import { z } from 'zod';
import { sum } from '../../core/collections.js';
import { checked, hasKeys, onlyEntry, optional, wholeNumber } from '../files/fields.js';
import { checkAttemptCount, spreadCounts } from './counts.js';
import type { ResultFormat } from './format.js';

const task = z
  .object({
    task_id: z.string().min(1),
    samples: wholeNumber.default(1),
    original_passes: wholeNumber,
    candidate_passes: wholeNumber,
    original_cost_usd: optional(z.number()),
    candidate_cost_usd: optional(z.number()),
    original_output_tokens: optional(wholeNumber),
    candidate_output_tokens: optional(wholeNumber),
  })
  .refine(
    (row) => Math.max(row.original_passes, row.candidate_passes) <= row.samples,
    'it has more passes than samples',
  );

const report = z.object({
  original_model: z.string().min(1),
  candidate_model: z.string().min(1),
  mock: optional(z.boolean()),
  priced_with_defaults: optional(z.boolean()),
  tasks: z.array(task),
});

export const tokenjam: ResultFormat = {
  detect: ({ entries }) => hasKeys(entries[0], 'original_model', 'candidate_model', 'tasks'),
  read({ path, entries }) {
    const entry = onlyEntry(path, entries);
    const { tasks, mock, priced_with_defaults, ...models } = checked(path, entry, report);
    checkAttemptCount(path, 2 * sum(tasks.map(({ samples }) => samples)));
    const attempts = (['original', 'candidate'] as const).flatMap((side) => {
      const agent = `${mock ? 'mock ' : ''}${models[`${side}_model`]}`;
      const run = models.original_model === models.candidate_model ? `${agent} (${side})` : agent;
      return tasks.flatMap((row) => {
        const [cost, tokens] = [row[`${side}_cost_usd`], row[`${side}_output_tokens`]];
        const who = { agent, run, problem_id: row.task_id, line: entry.line };
        return spreadCounts(who, { trials: row.samples, successes: row[`${side}_passes`] }).map(
          (attempt, at) => ({
            ...attempt,
            cost: cost === null || priced_with_defaults || mock ? null : cost / row.samples,
            // Whole numbers that add up to the task's total.
            output_tokens: tokens === null ? null : Math.floor((tokens + at) / row.samples),
          }),
        );
      });
    });
    const notes = [
      mock && 'The report comes from a mock, not from the models, so each agent\'s name starts with "mock".',
      priced_with_defaults &&
        'The costs in the report are based on placeholder prices, so they were left out.',
      tasks.some(({ samples }) => samples > 1) &&
        "Each task's cost and tokens were shared evenly among its samples.",
    ].filter((note) => typeof note === 'string');
    return { format: 'tokenjam-bench report', attempts, notAttempted: 0, notes };
  },
};
