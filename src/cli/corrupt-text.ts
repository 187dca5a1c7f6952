// What the commands that make problems print.
import { counted } from '../core/wording.js';
import type { CorruptResult } from '../index.js';
import { type Output, rowsAsText } from './command.js';
import { describeGrid } from './grid.js';

type Size = NonNullable<CorruptResult['sizes']>[number];

const reasonsOf = (rejected: Size['rejected']): string =>
  Object.entries(rejected)
    .map(([reason, count]) => `${count} ${reason}`)
    .join(', ');

/** The columns that describe the problems of one size. */
export const sizeColumns = ({ problems, least_lines, most_lines, rejected }: Size): object => ({
  problems,
  removed_lines: problems ? [...new Set([least_lines, most_lines])].join(' to ') : '',
  rejected: reasonsOf(rejected),
});

function describeHeldOut({ tests, shown_instead, left_out }: NonNullable<CorruptResult['held_out']>): string {
  const [held, unfair] = [`Held out: ${counted(tests, 'test')}.`, shown_instead + left_out];
  if (unfair === 0) return `${held} No test was found unfair.\n`;
  const share = ((100 * unfair) / (tests + unfair)).toFixed(1);
  const fate = left_out ? 'left out of the grade' : 'shown instead';
  return `${held} Unfair: ${unfair} more (${share}% of those checked), ${fate}. The view held_out_tests has the reasons.\n`;
}

export function describeProblems(result: CorruptResult): string {
  const { set, functions, refills, problems, problems_in_set, n_corruptions, rejected, min_failing } = result;
  const reasons = reasonsOf(rejected);
  const kind = n_corruptions !== null && n_corruptions > 1 ? ` of ${n_corruptions} corruptions` : '';
  const tried = `${counted(functions, result.sizes ? 'region' : 'function')}${refills ? ` (${counted(refills, 'refill')})` : ''}`;
  const others = problems_in_set - problems;
  return [
    `The set "${set}" has ${counted(problems, 'problem')}${kind} from ${tried}, each failing at least ${counted(min_failing, 'test')}.\n`,
    others > 0 ? `It also keeps ${counted(others, 'problem')} of another kind.\n` : '',
    result.held_out ? describeHeldOut(result.held_out) : '',
    reasons ? `Rejected: ${reasons}. The view candidates lists them.\n` : '',
    problems === 0 && rejected.too_few_failing && min_failing > 1
      ? 'A lower --min-failing may keep some.\n'
      : '',
  ].join('');
}

function describeStrength({ test_strength, problems_in_set }: CorruptResult): string {
  if (!test_strength) return '';
  const { measured, without_mutants, mean } = test_strength;
  return [
    `Test strength is known for ${measured} of ${counted(problems_in_set, 'problem')}.`,
    mean === null ? '' : ` Its mean is ${mean.toFixed(2)}. The view strength_mutants lists the mutants.`,
    without_mutants ? ` No mutant could be made for ${counted(without_mutants, 'problem')}.` : '',
    '\n',
  ].join('');
}

async function describe(result: CorruptResult): Promise<string> {
  if (result.method === 'none') return describeStrength(result);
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
  const sizes = await rowsAsText(
    (result.sizes ?? []).map((size) => ({ size: size.scope ?? `${size.lines} lines`, ...sizeColumns(size) })),
  );
  return grid + sizes + describeProblems(result) + spent + describeStrength(result);
}

export function corruptOutput(data: CorruptResult): Output {
  const errors = data.rejected.model_error;
  const problem = errors
    ? `The model gave no answer for ${counted(errors, 'function')}. Run the same command to try those functions again. ${data.last_error ?? ''}`
    : undefined;
  return { data, text: () => describe(data), failures: data.failures, problem };
}
