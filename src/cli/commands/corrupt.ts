import { Option } from 'commander';
import { counted } from '../../core/wording.js';
import { type CorruptOptions, type CorruptResult, corrupt } from '../../index.js';
import { defineCommand, type Output } from '../command.js';
import { jobsFlag, numberFlag, queueFlags, sandboxFlag } from '../flags.js';
import { describeGrid } from '../grid.js';
import { modelFlags } from '../model-flags.js';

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
    'with fewer problems than were selected:',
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
    ? `The model gave no answer for ${counted(errors, 'function')}. The same command tries those again. ${data.last_error ?? ''}`
    : undefined;
  return { data, text: () => describe(data), failures: data.failures, problem };
}

export const corruptCommand = defineCommand<CorruptOptions>({
  usage: 'corrupt <set>',
  summary: "turn a set's functions into problems, each confirmed by the real tests",
  flags: [
    new Option(
      '--method <method>',
      'remove (default): the body becomes pass; mutate: one small change; llm: a model writes a bug',
    ),
    numberFlag(
      '--min-failing <n>',
      'keep problems that fail at least this many tests (default: 5 for remove, else 2)',
    ),
    numberFlag('--multi <k>', 'break this many functions at once (default: 1)'),
    numberFlag('--max-distance <hops>', 'the most call-graph hops between any two of them (default: 4)'),
    new Option('--unrelated', 'a control: every two of them lie further apart than that'),
    numberFlag(
      '--hold-out <share>',
      "hide this share of each problem's failing test functions from the agent",
    ),
    numberFlag('--max-mutants <n>', 'the most mutants to try for one function (default: 40)'),
    numberFlag('--seed <n>', 'the seed for mutants, partners and held-out tests (default: 0)'),
    new Option('--no-screen', 'give every candidate a whole run, with no fast path to shortlist them'),
    new Option('--model <spec>', 'for llm: openai:MODEL or anthropic:MODEL'),
    ...modelFlags(),
    numberFlag(
      '--concurrency <n>',
      'for llm: functions in progress at once (default: --jobs if given, else 8)',
    ),
    sandboxFlag(),
    jobsFlag(),
    ...queueFlags(),
  ],
  examples: [
    'corrupt big --method remove',
    'corrupt big --method mutate --hold-out 0.5',
    'corrupt big --method mutate --multi 3',
    'corrupt big --method llm --model openai:my-model --base-url http://localhost:8000/v1',
  ],
  async run([set = ''], flags) {
    return corruptOutput(await corrupt({ ...flags, set }));
  },
});
