// What the commands that make problems print.
import { counted } from '../core/wording.js';
import type { CorruptResult } from '../index.js';
import type { Output } from './command.js';
import { describeGrid } from './grid.js';

export function describeProblems(result: CorruptResult): string {
  const { set, functions, refills, problems, problems_in_set, n_corruptions, rejected, min_failing } = result;
  const reasons = Object.entries(rejected).map(([reason, count]) => `${count} ${reason}`);
  const kind = n_corruptions > 1 ? ` of ${n_corruptions} corruptions` : '';
  const tried = `${counted(functions, 'function')}${refills ? ` (${counted(refills, 'refill')})` : ''}`;
  const others = problems_in_set - problems;
  return [
    `The set "${set}" has ${counted(problems, 'problem')}${kind} from ${tried}, each failing at least ${counted(min_failing, 'test')}.\n`,
    others > 0 ? `It also keeps ${counted(others, 'problem')} of another method, K or relation.\n` : '',
    reasons.length ? `Rejected: ${reasons.join(', ')}. The view candidates lists them.\n` : '',
    problems === 0 && rejected.too_few_failing && min_failing > 1
      ? 'A lower --min-failing may keep some.\n'
      : '',
  ].join('');
}

async function describe(result: CorruptResult): Promise<string> {
  const grid = await describeGrid(
    result.cells.map((cell) => ({
      ...cell,
      count: cell.problems,
      of: cell.selected,
      isThin: cell.problems < cell.selected,
    })),
    ['problems', 'selected'],
    'These cells have too few problems. No other function of the cell could be used within the limits of the set, such as --max-per-repo:',
  );
  const { cost } = result;
  const spent =
    cost === undefined
      ? ''
      : `The model's cost: ${cost === null ? 'unknown' : `$${cost.toFixed(4)}`}. The view bug_attempts has each try.\n`;
  return grid + describeProblems(result) + spent;
}

export function corruptOutput(data: CorruptResult): Output {
  const errors = data.rejected.model_error;
  const problem = errors
    ? `The model gave no answer for ${counted(errors, 'function')}. Run the same command to try those functions again. ${data.last_error ?? ''}`
    : undefined;
  return { data, text: () => describe(data), failures: data.failures, problem };
}
