// Finds a row that a person added to sum up the others. As a problem or an agent, it would count each attempt twice.
import { groupBy, sum } from '../../core/collections.js';
import { faultIn } from '../files/fault.js';
import type { ReadAttempt } from './format.js';

const WORDS =
  '(grand |sub)?total[es]?|sum(me)?|overall|gesamt|totaal|итого|всего|[合总總][计計]|mean|average|avg';
const EXACT = new RegExp(`^(${WORDS}):?( \\(.*\\))?$`, 'iu');
const LOOSE = new RegExp(`^(${WORDS}|all)([ :]|$)| total$`, 'iu');

/** Such as "Total" or "Mean (40 tasks)". */
export const isSummary = (name: string): boolean => EXACT.test(name) || name === 'All';

/** Also "All models", or Excel's "small Total". The numbers must then fit too. */
export const maySumUp = (name: string): boolean => LOOSE.test(name);

export type ProblemCounts = Pick<ReadAttempt, 'agent' | 'problem_id' | 'line'> & {
  trials: number;
  successes: number;
};

/** `sum` and `mean` are likely names of functions. People write a label with a capital. */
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
        // A grand total has no row of its own agent beside it.
        const others = beside.length === 0 && maySumUp(row[named]) && row === rows.at(-1) ? plain : beside;
        if (sumsUp(row, row[named], others, row === group.at(-1), hasCounts))
          throw faultIn(
            `${file}, line ${row.line}`,
            `"${row[named]}" looks like a summary of other rows. Remove the line. If it is none, move it above the others, or name it in small letters.`,
          );
      }
    }
  }
}
