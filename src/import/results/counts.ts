// From counts of trials and successes to single attempts.
import { seededOrder } from '../../core/random.js';
import { faultIn } from '../files/fault.js';
import type { ReadAttempt } from './format.js';

const MAX_ATTEMPTS = 2_000_000;

export function checkAttemptCount(file: string, count: number): void {
  if (count > MAX_ATTEMPTS)
    throw faultIn(file, `it holds ${count} attempts or more, and the limit is ${MAX_ATTEMPTS}. Split it.`);
}

export function spreadCounts(
  shared: Pick<ReadAttempt, 'agent' | 'problem_id' | 'line'>,
  { trials, successes }: { trials: number; successes: number },
): ReadAttempt[] {
  const samples = Array.from({ length: trials }, (_, sample) => sample);
  // Counts give no order, so we shuffle. Putting successes first would bias any analysis of the first few samples.
  const order =
    successes % trials === 0
      ? samples
      : seededOrder(samples, 0, (sample) => `${shared.agent}\n${shared.problem_id}\n${sample}`);
  return order.map((place, sample) => ({ ...shared, sample, solved: place < successes }));
}
