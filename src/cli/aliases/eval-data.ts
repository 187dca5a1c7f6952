// `eval --data FILE`, with the flags of Breakpoint's evaluation script. It runs import, eval and export.
import { Option } from 'commander';
import { checkChoice } from '../../core/checks.js';
import { type SweepOptions, type SweepResult, sweep } from '../../index.js';
import { prepareOutput } from '../../store/outputs.js';
import { defineCommand, stageOf } from '../command.js';
import { describeExport } from '../commands/export.js';
import { repoMapFlags } from '../commands/import.js';
import { describeRuns, problemsWith } from '../eval-text.js';
import { jobsFlag, numberFlag, sandboxFlag } from '../flags.js';
import { modelFlags } from '../model-flags.js';
import { countOf, importedSet, specOf } from './shared.js';

const NAME = 'eval-data';

/** Our `eval` and Breakpoint's have different flags and defaults, so `eval --data` is sent to a separate command. */
export function withEvalAlias(args: string[]): string[] {
  const hasData = args.some((arg) => /^--data(=|$)/.test(arg));
  return hasData && args.includes('eval') ? args.with(args.indexOf('eval'), NAME) : args;
}

interface EvalDataFlags extends Omit<SweepOptions, 'mode'> {
  data: string;
  model: string[];
  output?: string;
  mode: string;
  workers?: number;
  max_iterations?: number;
  test_budget?: number;
  thinking_budget?: number;
  n_problems?: number;
  function_name?: string;
  multi?: number;
  repo?: Record<string, string>;
  from?: string;
}

type Mode = 'remove' | 'targeted' | 'discovery';
type SetRuns = SweepResult & { set: string };

async function evaluateIn(mode: Mode, flags: EvalDataFlags): Promise<SetRuns> {
  const { set, failures } = await importedSet({
    ...stageOf(flags),
    sandbox: flags.sandbox,
    files: [flags.data],
    repos: flags.repo,
    from: flags.from,
    limit: countOf(flags.n_problems),
    functionName: flags.function_name,
    multi: flags.multi,
    asRemovals: mode === 'remove',
  });
  const agents = flags.model.map(specOf);
  const budgets = {
    maxIterations: flags.max_iterations ?? flags.maxIterations ?? 8,
    testBudget: flags.test_budget ?? flags.testBudget ?? 3,
    thinkingBudget: flags.thinking_budget ?? flags.thinkingBudget,
  };
  // Breakpoint accepts these budgets for every agent, even a person. Drop the ones that our `eval` would refuse.
  for (const name of (await import('../../agents/agents.js')).idleOptions(agents, budgets))
    Object.assign(budgets, { [name]: undefined });
  const made = await sweep({ ...flags, ...budgets, set, mode, agents, concurrency: flags.workers });
  return { set, runs: made.runs, failures: [...failures, ...made.failures] };
}

export const evalDataCommand = defineCommand<EvalDataFlags>({
  usage: NAME,
  summary: 'Run agents on a file of problems',
  description: [
    "Evaluate agents on a file of Breakpoint's problems, with the flags of Breakpoint's evaluation " +
      'script. This runs `import problems`, `eval` and `export`. If you write `breakpoint eval --data ' +
      'FILE`, you get this command.',
    "The default budgets are Breakpoint's, which are smaller than those of `eval`. You can also write " +
      '--max-iterations, --test-budget and --thinking-budget with hyphens.',
  ],
  page: 'reference/from-breakpoint.md',
  flags: [
    new Option(
      '--data <file>',
      "Required. The file of problems, in Breakpoint's format.",
    ).makeOptionMandatory(),
    new Option(
      '--model <names...>',
      'Required. One or more models, such as `o4-mini`, with one run for each. A name that starts ' +
        'with `claude` goes to Anthropic, and any other name goes to OpenAI or to --base-url. You can ' +
        'also give `human`, or any other agent that `eval` takes.',
    ).makeOptionMandatory(),
    new Option(
      '--output <file>',
      "Add the results to this file, in Breakpoint's format. Other runs in the file are kept.",
    ),
    new Option(
      '--mode <mode>',
      "`remove` removes the function's body, whatever bug the file gives. `corrupt` (or `targeted`) " +
        'names the function that has the bug. `discovery` gives only the failing tests. `all` runs ' +
        '`remove` and `discovery`.',
    ).default('all'),
    numberFlag(
      '--workers <n>',
      'How many attempts may be in progress at the same time. --jobs limits their test runs. Default: ' +
        'as for --concurrency in `eval`.',
    ),
    numberFlag('--max_iterations <n>', 'The budget of tool calls for each attempt. Default: 8.'),
    numberFlag('--test_budget <n>', 'The budget of test runs for each attempt. Default: 3.'),
    numberFlag(
      '--thinking_budget <tokens>',
      "How many tokens the model may use for reasoning. Default: the provider's.",
    ),
    numberFlag(
      '--n_problems <n>',
      'Use only this many valid problems, taken in a fixed random order. Only their repositories are ' +
        'set up. Default: all.',
    ),
    new Option('--function_name <name>', 'Use only the problems of the function that has this name.'),
    numberFlag(
      '--multi <k>',
      'Combine the problems in groups of k, whose functions are at most 4 calls apart in the call ' +
        'graph. Each problem is used once. Default: 1.',
    ),
    numberFlag(
      '--max-cost <dollars>',
      'Start no more attempts when the runs of one mode reach this cost in US dollars. Each mode has ' +
        'its own limit. Default: no limit.',
    ),
    ...modelFlags().map((flag) =>
      flag.hideHelp(/^--(max-iterations|test-budget|thinking-budget)$/.test(flag.long ?? '')),
    ),
    ...repoMapFlags(),
    jobsFlag(),
    sandboxFlag(),
  ],
  examples: [
    'eval --model o4-mini --data p.json --mode remove --workers 15 --max_iterations 16 --test_budget 4 --n_problems 10 --output run.jsonl',
  ],
  async run(_args, flags) {
    const given = checkChoice(flags.mode, '--mode', ['remove', 'corrupt', 'targeted', 'discovery', 'all']);
    const modes: Mode[] =
      given === 'all' ? ['remove', 'discovery'] : [given === 'corrupt' ? 'targeted' : given];
    const out =
      flags.output === undefined
        ? undefined
        : prepareOutput(flags.output, [flags.data, flags.from, flags.prices]);
    const parts: SetRuns[] = [];
    for (const mode of modes) parts.push(await evaluateIn(mode, flags));
    const [runs, failures] = [parts.flatMap((part) => part.runs), parts.flatMap((part) => part.failures)];
    const [{ openStage }, { writeBreakpointResults }] = await Promise.all([
      import('../../pipeline/stage.js'),
      import('../../export/breakpoint-results.js'),
    ]);
    const requests = parts
      .map(({ set, runs }) => ({
        stage: openStage(flags),
        set,
        out: out ?? '',
        runs: runs.filter(({ graded }) => graded).map(({ run }) => run),
      }))
      .filter((request) => request.runs.length > 0);
    const exported =
      out && requests.length ? await writeBreakpointResults(out, requests, { appends: true }) : undefined;
    return {
      data: { runs, failures, output: exported?.paths[0] ?? null },
      text: async () => (await describeRuns(runs)) + (exported ? describeExport(exported) : ''),
      failures,
      problem: problemsWith(runs).join('\n'),
    };
  },
});
