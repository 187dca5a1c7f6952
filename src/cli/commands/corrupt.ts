import { Option } from 'commander';
import { type CorruptOptions, corrupt } from '../../index.js';
import { defineCommand } from '../command.js';
import { corruptOutput } from '../corrupt-text.js';
import { grouped, jobsFlag, numberFlag, queueFlags, sandboxFlag, toNumber } from '../flags.js';
import { modelFlags } from '../model-flags.js';

export const corruptCommand = defineCommand<CorruptOptions>({
  usage: 'corrupt <set>',
  summary: "Turn a set's functions into problems",
  description: [
    'Break each function of a set, to make at most one problem from it. A fresh run of the whole test ' +
      'suite confirms each problem. The command first builds any environment, baseline or screening that ' +
      'is missing.',
    "If a function gives no problem, another function from the same cell of the set's reserve takes its " +
      'place. The view `candidates` says why each function was rejected.',
  ],
  page: 'reference/datasets.md',
  args: {
    set: 'A set of functions, made by `select`. With --test-strength, any set that has problems.',
  },
  flags: [
    new Option(
      '--method <method>',
      'How to break a function. `remove` replaces its body with `pass`. `mutate` makes one small ' +
        "change. `revert` puts back the function's previous version. " +
        '`llm` asks a model to write a bug. Default: `remove`.',
    ),
    numberFlag(
      '--min-failing <n>',
      'Keep only problems that make at least this many tests fail. Default: 5 for `remove`, and 2 for ' +
        'the other methods.',
    ),
    new Option(
      '--lines <n,...>',
      'Remove a region of about this many lines of code around each function. Several sizes, such as ' +
        '50,200,800, give nested regions around the same functions.',
    ).argParser((text, earlier: number[] = []) => [...earlier, ...text.split(',').map(toNumber)]),
    new Option(
      '--scope <scope>',
      "Remove every body in each function's file (`module`), or in its whole repository (`package`).",
    ),
    new Option(
      '--drop-private',
      'With --lines or --scope, delete the private helpers that only the region uses, so that the agent ' +
        'must design its own.',
    ),
    numberFlag('--multi <k>', 'How many functions to break in each problem. Default: 1.'),
    numberFlag(
      '--max-distance <hops>',
      'With --multi, the greatest distance in the call graph between any two functions of a problem. ' +
        'Default: 4.',
    ),
    new Option(
      '--unrelated',
      'With --multi, choose functions that are all further apart than --max-distance, or not ' +
        'connected. Use this as a control group.',
    ),
    numberFlag(
      '--hold-out <share>',
      "Hide this share of each problem's failing test functions from the agent, such as 0.5. The " +
        'hidden tests still count for the grade. With 1, the agent sees none of them. Default: 0.',
    ),
    numberFlag(
      '--max-mutants <n>',
      'With `--method mutate`, the most mutants to try for one function. Default: 40.',
    ),
    numberFlag(
      '--seed <n>',
      'The random seed that chooses the mutants, the other functions for --multi, and the held-out ' +
        'tests. Default: 0.',
    ),
    new Option(
      '--no-screen',
      'Run the whole test suite on every removal or mutant. By default, a faster test first picks the ' +
        'promising ones.',
    ),
    new Option(
      '--test-strength',
      "Measure `test_strength` for every problem of the set: the share of its functions' mutants that the " +
        'tests kill. If the set has problems and no other flag says how to make problems, only measure.',
    ),
    sandboxFlag(),
    jobsFlag(),
    ...queueFlags(),
    ...grouped('Options for --method llm:', [
      new Option(
        '--model <spec>',
        'Required for `--method llm`. The model that writes the bugs: `openai:MODEL` or `anthropic:MODEL`.',
      ),
      ...modelFlags('function'),
      numberFlag(
        '--concurrency <n>',
        'How many functions the model works on at the same time. Default: --jobs if you give it, or else 8.',
      ),
    ]),
  ],
  examples: [
    'corrupt big --method remove',
    'corrupt big --lines 50,200,800 --hold-out 0.5',
    'corrupt big --scope module --drop-private --hold-out 1',
    'corrupt big --method mutate --hold-out 0.5',
    'corrupt big --method mutate --multi 3',
    'corrupt big --test-strength',
    'corrupt big --method llm --model openai:my-model --base-url http://localhost:8000/v1',
  ],
  async run([set = ''], flags) {
    return corruptOutput(await corrupt({ ...flags, set }));
  },
});
