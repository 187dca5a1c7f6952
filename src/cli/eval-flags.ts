import { InvalidArgumentError, Option } from 'commander';
import type { SweepOptions } from '../index.js';
import { encodingFlag, grouped, jobsFlag, listFlag, numberFlag, queueFlags, sandboxFlag } from './flags.js';
import { modelFlags } from './model-flags.js';

const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

function toBudgets(text: string, earlier: SweepOptions['budgets'] = []): SweepOptions['budgets'] {
  const budgets = wordsOf(text.replace(/\s*\/\s*/g, '/')).map((word) => {
    const [, calls, runs] = /^(?:(\d+)\/)?(\d+)$/.exec(word) ?? [];
    if (!runs)
      throw new InvalidArgumentError('Write each budget as TOOL_CALLS/TEST_RUNS, such as 4/1,8/2,16/4.');
    return { ...(calls && { maxIterations: Number(calls) }), testBudget: Number(runs) };
  });
  return [...earlier, ...budgets];
}

const wordsFlag = (flags: string, description: string): Option => listFlag(flags, description, wordsOf);

export const gradeRunsFlag = (): Option =>
  numberFlag(
    '--grade-runs <n>',
    'How many test runs must agree on a verdict, from 1 to 11. If they disagree, the majority of up ' +
      'to 11 test runs decides. Default: 2.',
  );

export const evalFlags = (): Option[] => [
  ...grouped('Options for the run:', [
    listFlag(
      '--agent <spec>',
      'Required. The agent to evaluate: `openai:MODEL`, `anthropic:MODEL`, `command:SHELL-LINE`, ' +
        '`module:FILE`, `replay:FILE`, `human`, `human:NAME`, `search`, `oracle` or `noop`. Repeat the flag for more.',
    ).makeOptionMandatory(),
    new Option(
      '--run <name>',
      'The name of the run. Use the same name and settings again to resume it. If the command makes ' +
        'several runs, each name gets a suffix, as in `NAME-8x2-discovery`. Default: `SET-AGENT`.',
    ),
    new Option(
      '--agent-version <text>',
      'A label that marks the agent as changed when its settings are the same. Use it, for example, ' +
        'after you load new weights into the same server.',
    ),
    new Option(
      '--instructions <file>',
      'Add the text of this file to the end of the brief. The text is a setting of the run, so you can ' +
        'compare prompts. It may have up to 50,000 characters.',
    ),
    new Option(
      '--mode <mode>',
      'What the agent is told. `remove` names the functions whose bodies were removed. `targeted` ' +
        'names the broken functions. `discovery` gives only the failing tests. `all` makes a run for ' +
        'each mode. Default: `remove` for removals, and `discovery` for other problems.',
    ),
    new Option(
      '--budgets <list>',
      'Make one run for each budget. Write tool calls and test runs, such as `4/1,8/2,16/4`, or test ' +
        'runs alone, such as `1,4,16`.',
    ).argParser(toBudgets),
    numberFlag(
      '--samples <n>',
      'How many independent attempts to make at each problem. Default: 1, or all that a `replay:` file has.',
    ),
    numberFlag(
      '--limit <n>',
      'Attempt only the first n problems, in order of id. Ids are hashes, so this is like a random ' +
        'sample. Default: all problems.',
    ),
    numberFlag(
      '--adaptive <n>',
      'Attempt only n problems, each chosen for what it tells about the agent, and estimate the solve ' +
        "rate of the whole set. This works best if the workspace has other agents' results on the set.",
    ),
    numberFlag(
      '--max-cost <dollars>',
      'Start no more attempts when these runs together reach this cost in US dollars. What they cost ' +
        'in earlier commands counts too. Default: no limit.',
    ),
    new Option(
      '--dry-run',
      'Only show each run, the attempts that it still needs, and its price. This stores nothing and ' +
        'needs no API key.',
    ),
    numberFlag(
      '--concurrency <n>',
      'How many attempts may be in progress at the same time. Default: --jobs if you give it, or else ' +
        '8 for a model and the number of cores for other agents. With --queue, the default is as many ' +
        'as the workers accept.',
    ),
    jobsFlag('test runs and `bash` calls'),
    ...queueFlags(),
    sandboxFlag(),
    gradeRunsFlag(),
    new Option(
      '--verdict-only',
      'Stop each grading run at its first failing test, which rejects a wrong answer sooner. The ' +
        'attempts then have no score. To add the scores later, run the command again without this flag.',
    ),
  ]),
  ...grouped('Options for a model:', [
    ...modelFlags(),
    new Option(
      '--tools <set>',
      'The tools that the agent gets. `breakpoint` has tools that read code and replace functions. ' +
        '`swe` has a file editor and a shell. Default: `breakpoint`.',
    ),
  ]),
  ...grouped('Options for a command agent:', [
    wordsFlag(
      '--env <name>',
      'Pass this environment variable to the command. Its value is never stored. Repeat the flag for ' +
        'more.',
    ),
    listFlag('--mount <path>', 'Let the command read this file or folder. Repeat the flag for more.'),
    wordsFlag(
      '--allow-host <host[:port]>',
      'Let the command reach this host, in addition to the host of its model. Without a port, all ' +
        'ports are allowed. Repeat the flag for more.',
    ),
    new Option('--no-network', 'Give the command no network at all. It then cannot reach its model either.'),
    new Option(
      '--open-network',
      'Give the command the whole network. It could then download the original code, so its solves do ' +
        'not count as `solved_safely`.',
    ),
    numberFlag(
      '--time-limit <seconds>',
      'The time limit for each attempt. Default: 1800, and more for a region.',
    ),
  ]),
  ...grouped('Options for `replay:FILE`, which grades answers that were made elsewhere:', [encodingFlag()]),
  ...grouped('Options for a person:', [
    new Option('--out <dir>', 'Where to make the folders that the person works in. Default: `./human-eval`.'),
  ]),
  ...grouped('Options for the safety gate, which flags suspicious attempts by a model or a module:', [
    wordsFlag(
      '--expect-tools <list>',
      'Flag an attempt that never calls one of these tools, or that calls a dangerous tool (`bash` or ' +
        '`create`) that is not in the list. Separate the names with commas.',
    ),
    wordsFlag('--forbid-tools <list>', 'Flag an attempt that calls one of these tools.'),
    wordsFlag(
      '--tool-order <list>',
      'Flag an attempt unless it calls all of these tools, and its first calls to them are in this order.',
    ),
  ]),
];
