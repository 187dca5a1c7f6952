// py-irt: a line for each subject, with its response to each item.
import { z } from 'zod';
import { faultIn } from '../files/fault.js';
import { checked, hasKeys, wholeNumber } from '../files/fields.js';
import { checkAttemptCount, spreadCounts } from './counts.js';
import type { ReadAttempt, ResultFormat } from './format.js';
import { notAnOutcome, outcomeOf } from './outcomes.js';

const counts = z
  .object({ successes: wholeNumber, trials: wholeNumber })
  .refine(({ successes, trials }) => successes <= trials, 'it has more successes than trials');

const subject = z.object({
  subject_id: z.union([z.string().min(1), z.number()]).transform(String),
  responses: z.record(z.string(), z.union([z.number(), z.boolean(), z.string(), z.null(), counts])),
});

export const pyIrt: ResultFormat = {
  detect: ({ entries }) => hasKeys(entries[0], 'subject_id', 'responses'),
  read({ path, entries }) {
    const attempts: ReadAttempt[] = [];
    let notAttempted = 0;
    for (const entry of entries) {
      const { subject_id: agent, responses } = checked(path, entry, subject);
      for (const [problem_id, response] of Object.entries(responses)) {
        const who = { agent, problem_id, line: entry.line };
        if (typeof response === 'object' && response !== null) {
          checkAttemptCount(path, attempts.length + response.trials);
          for (const attempt of spreadCounts(who, response)) attempts.push(attempt);
          continue;
        }
        const outcome = outcomeOf(String(response));
        if (outcome === undefined)
          throw faultIn(`${path}, line ${entry.line}`, notAnOutcome(problem_id, String(response)));
        if (outcome === 'not attempted') notAttempted++;
        else attempts.push({ ...who, solved: outcome === 'error' ? null : outcome });
      }
    }
    return { format: 'py-irt file', attempts, notAttempted, notes: [] };
  },
};
