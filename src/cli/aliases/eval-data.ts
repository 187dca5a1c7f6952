// `eval --data FILE`, with the flags of Breakpoint's evaluation script: import, eval and export in one.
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

/** The two share a name, and no flag has the same default in both. */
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
  // Breakpoint takes these with every agent, a person too.
  for (const name of (await import('../../agents/agents.js')).idleOptions(agents, budgets))
    Object.assign(budgets, { [name]: undefined });
  const made = await sweep({ ...flags, ...budgets, set, mode, agents, concurrency: flags.workers });
  return { set, runs: made.runs, failures: [...failures, ...made.failures] };
}

export const evalDataCommand = defineCommand<EvalDataFlags>({
  usage: NAME,
  summary: 'evaluate a file of problems with Breakpoint\'s flags; "eval --data FILE" is this too',
  flags: [
    new Option('--data <file>', "Breakpoint's problems").makeOptionMandatory(),
    new Option(
      '--model <names...>',
      'models, such as o4-mini, or human, or any agent of ours',
    ).makeOptionMandatory(),
    new Option('--output <file>', "the file that the results are added to, in Breakpoint's format"),
    new Option('--mode <mode>', 'remove, corrupt, discovery, or all for remove and discovery').default('all'),
    numberFlag('--workers <n>', 'attempts in flight'),
    numberFlag('--max_iterations <n>', 'tool calls for each attempt (default: 8)'),
    numberFlag('--test_budget <n>', 'test runs for each attempt (default: 3)'),
    numberFlag('--thinking_budget <tokens>', 'tokens of reasoning'),
    numberFlag('--n_problems <n>', 'only this many problems'),
    new Option('--function_name <name>', 'only the problems of this function'),
    numberFlag('--multi <k>', 'combine the problems this many at a time'),
    numberFlag('--max-cost <dollars>', 'as for eval, in each mode'),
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
