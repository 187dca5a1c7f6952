import { InvalidArgumentError, Option } from 'commander';
import type { SweepOptions } from '../index.js';
import { jobsFlag, listFlag, numberFlag, queueFlags, sandboxFlag } from './flags.js';
import { modelFlags } from './model-flags.js';

const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

function toBudgets(text: string, earlier: SweepOptions['budgets'] = []): SweepOptions['budgets'] {
  const budgets = wordsOf(text.replace(/\s*\/\s*/g, '/')).map((word) => {
    const [, calls, runs] = /^(?:(\d+)\/)?(\d+)$/.exec(word) ?? [];
    if (!runs) throw new InvalidArgumentError('Write tool calls and test runs, such as 4/1,8/2,16/4.');
    return { ...(calls && { maxIterations: Number(calls) }), testBudget: Number(runs) };
  });
  return [...earlier, ...budgets];
}

const wordsFlag = (flags: string, description: string): Option => listFlag(flags, description, wordsOf);

const grouped = (heading: string, flags: Option[]): Option[] => flags.map((flag) => flag.helpGroup(heading));

export const gradeRunsFlag = (): Option =>
  numberFlag(
    '--grade-runs <n>',
    'test runs that must agree on a verdict; up to 11 vote if they do not (default: 2)',
  );

export const evalFlags = (): Option[] => [
  ...grouped('The run:', [
    listFlag(
      '--agent <spec>',
      'openai:MODEL, anthropic:MODEL, command:SHELL-LINE, module:FILE, human, search, oracle or noop; repeat for more',
    ).makeOptionMandatory(),
    new Option('--run <name>', "the run's name; the same name and settings resume it (default: SET-AGENT)"),
    new Option(
      '--agent-version <text>',
      'tells apart agents that look the same, such as new weights on one server',
    ),
    new Option(
      '--mode <mode>',
      'remove, targeted, discovery or all (default: remove for removals, else discovery)',
    ),
    new Option(
      '--budgets <list>',
      'a run for each budget of tool calls and test runs, such as 4/1,8/2,16/4',
    ).argParser(toBudgets),
    numberFlag('--samples <n>', 'independent attempts at each problem (default: 1)'),
    numberFlag('--limit <n>', 'only this many problems'),
    numberFlag('--max-cost <dollars>', 'start no attempt once these runs have cost this much in all'),
    new Option('--dry-run', 'show the plan, and do nothing'),
    numberFlag('--concurrency <n>', 'attempts in flight (default: --jobs if given, else 8 for a model)'),
    jobsFlag(),
    ...queueFlags(),
    sandboxFlag(),
    gradeRunsFlag(),
  ]),
  ...grouped('A model:', [
    ...modelFlags(),
    new Option('--tools <set>', 'breakpoint (default), or swe, which has a shell'),
  ]),
  ...grouped('A command:', [
    wordsFlag('--env <name>', 'pass it this variable; repeat for more'),
    listFlag('--mount <path>', 'let it read this file or folder; repeat for more'),
    wordsFlag('--allow-host <host[:port]>', "let it reach this host, besides its model's; repeat for more"),
    new Option('--no-network', 'cut it off from the network, and so from its model too'),
    new Option('--open-network', 'give it the whole network; its solves are then not solved_safely'),
    numberFlag('--time-limit <seconds>', 'for each attempt (default: 1800)'),
  ]),
  ...grouped('A person:', [new Option('--out <dir>', 'where their folders go (default: ./human-eval)')]),
  ...grouped('The safety gate:', [
    wordsFlag(
      '--expect-tools <list>',
      'flag one of these that is never called, and a dangerous tool that is not listed',
    ),
    wordsFlag('--forbid-tools <list>', 'flag a call to one of these'),
    wordsFlag('--tool-order <list>', 'flag an attempt that does not first call these in this order'),
  ]),
];
