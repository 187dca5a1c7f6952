// Detects summary rows, such as "Total". If such a row were read as a problem or an agent, attempts would count twice.
import { groupBy, sum } from '../../core/collections.js';
import { faultIn } from '../files/fault.js';
import type { ReadAttempt } from './format.js';

const WORDS =
  '(grand |sub)?total[es]?|sum(me)?|overall|gesamt|totaal|итого|всего|[合总總][计計]|mean|average|avg';
const EXACT = new RegExp(`^(${WORDS}):?( \\(.*\\))?$`, 'iu');
const LOOSE = new RegExp(`^(${WORDS}|all)([ :]|$)| total$`, 'iu');

/** Such as "Total" or "Mean (40 tasks)". */
export const isSummary = (name: string): boolean => EXACT.test(name) || name === 'All';

/** A looser test, which also matches "All models" or Excel's "small Total". The caller must check the numbers too. */
export const maySumUp = (name: string): boolean => LOOSE.test(name);

export type ProblemCounts = Pick<ReadAttempt, 'agent' | 'problem_id' | 'line'> & {
  trials: number;
  successes: number;
};

/**
 * Whether a row summarises the others. `sum` and `mean` in lower case may be function names, so they are not labels.
 */
function sumsUp(
  row: ProblemCounts,
  name: string,
  others: ProblemCounts[],
  isLast: boolean,
  hasCounts: boolean,
): boolean {
  const [trials, successes] = [sum(others.map((one) => one.trials)), sum(others.map((one) => one.successes))];
  const isLabel = maySumUp(name) && !/^[a-z]+$/.test(name);
  const isExact = row.successes === successes && (isLabel || successes > 0);
  if (others.length === 0) return false;
  if (!hasCounts) return isLast && maySumUp(name) && isExact;
  if (isLabel) return /^(mean|av)/i.test(name) ? isSummary(name) : row.trials >= trials;
  return isLast && isExact && row.trials === trials && others.length > (maySumUp(name) ? 1 : 2);
}

/** `hasCounts` is false where each row is one attempt. */
export function checkNoSummary(file: string, rows: ProblemCounts[], hasCounts: boolean): void {
  const plain = rows.filter((row) => !maySumUp(row.agent) && !maySumUp(row.problem_id));
  for (const [named, shared] of [
    ['problem_id', 'agent'],
    ['agent', 'problem_id'],
  ] as const) {
    for (const group of groupBy(rows, (row) => row[shared]).values()) {
      for (const row of group.filter((one) => one === group.at(-1) || maySumUp(one[named]))) {
        const beside = group.filter((other) => other[named] !== row[named] && !maySumUp(other[named]));
        // A grand total shares its agent with no other row, so it is compared with all the ordinary rows.
        const others = beside.length === 0 && maySumUp(row[named]) && row === rows.at(-1) ? plain : beside;
        if (sumsUp(row, row[named], others, row === group.at(-1), hasCounts))
          throw faultIn(
            `${file}, line ${row.line}`,
            `"${row[named]}" looks like a summary of other rows. Remove the line. If it is not a summary, move it above the other rows, or write its name in lower case.`,
          );
      }
    }
  }
}
