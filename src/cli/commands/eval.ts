import { counted, shellWord } from '../../core/wording.js';
import { printable } from '../../formats/printable.js';
import { type RunResult, type SweepOptions, sweep } from '../../index.js';
import { defineCommand, type Output, rowsAsText } from '../command.js';
import { evalFlags } from '../eval-flags.js';

type EvalFlags = Omit<SweepOptions, 'agents'> & { agent: string[]; dryRun?: boolean };

const shortened = (spec: string): string => (spec.length > 40 ? `${spec.slice(0, 39)}…` : spec);

function remarksOn(result: RunResult): string[] {
  const { run, graded, without_calls, with_network, flagged, flaky, stopped, folder, pending } = result;
  const remarks = [
    graded > 0 &&
      without_calls === graded &&
      'the model never called a tool. Check that its server and chat template support tools.',
    with_network &&
      `${counted(with_network, 'attempt')} had the network, and could have fetched the original code.`,
    flagged &&
      `the safety gate flagged ${counted(flagged, 'attempt')}. See safety_flags in the view results.`,
    flaky && `a verdict wavered on the problems of ${counted(flaky, 'attempt')}. See the view test_runs.`,
    stopped === 'max_cost' && `stopped at --max-cost with ${pending} pending. Raise it to go on.`,
    stopped === 'outage' && `stopped after ten errors in a row, with ${pending} pending.`,
    folder &&
      `your next problem is ready, and its clock is running:\n  cd ${shellWord(folder)}\n  cat HUMAN_EVAL_README.md`,
  ];
  return remarks.flatMap((remark) => (remark ? printable(`${run}: ${remark}\n`) : []));
}

export async function describeRuns(runs: RunResult[]): Promise<string> {
  const hidesTests = runs.some(({ passed_shown, solved }) => passed_shown !== solved);
  const hasCost = runs.some(({ cost }) => cost !== null);
  const table = await rowsAsText(
    runs.map(
      ({ run, agent, solved, passed_shown, graded, errors, pending, solve_rate, mean_score, cost }) => ({
        run,
        agent: shortened(agent),
        solved,
        ...(hidesTests && { passed_shown }),
        graded,
        errors,
        pending,
        solve_rate,
        mean_score,
        ...(hasCost && { cost }),
      }),
    ),
  );
  return table + runs.flatMap(remarksOn).join('');
}

/** Errors, a limit that could not be kept, and a check that gave the wrong verdict. */
export function problemWith({
  run,
  agent,
  errors,
  last_error,
  graded,
  solved,
  stopped,
}: RunResult): string | undefined {
  if (stopped === 'unknown_cost')
    return `${run} was stopped: an attempt's cost is unknown, so --max-cost cannot be kept. Give a model's price with --prices FILE, or have your agent report its cost.`;
  if (errors > 0 && last_error) {
    return `${run}: ${counted(errors, 'attempt')} ended in an error, which is not counted against the agent. Run the same command to try again. The last said: ${last_error}`;
  }
  const wrong = { oracle: graded - solved, noop: solved }[agent];
  if (!wrong) return undefined;
  return `${agent} gave the wrong verdict on ${counted(wrong, 'attempt')}, so some tests are flaky. See the run "${run}" in the view results, and add the repository again with more --baseline-runs.`;
}

async function showPlan(options: SweepOptions): Promise<Output> {
  const runs = await (await import('../../pipeline/dry-run.js')).dryRun(options);
  const rows = runs.map(({ price, estimated_cost, ...run }) => ({
    ...run,
    agent: shortened(run.agent),
    price_per_million: price && `$${price.input} in, $${price.output} out`,
    estimated_cost,
  }));
  return {
    data: { runs },
    text: async () => `${await rowsAsText(rows)}This was a dry run. Nothing was made.\n`,
  };
}

export const evalCommand = defineCommand<EvalFlags>({
  usage: 'eval <set>',
  summary: "have agents repair a set's problems, and grade them by the real tests",
  flags: evalFlags(),
  examples: [
    'eval big --agent oracle --agent noop',
    'eval big --agent openai:my-model --base-url http://localhost:8000/v1 --run first',
    'eval big --agent anthropic:claude-sonnet-5 --budgets 4/1,8/2,16/4 --max-cost 50 --dry-run',
    `eval big --agent 'command:my-agent "$BREAKPOINT_TASK"' --mount /opt/my-agent --env OPENAI_API_KEY`,
  ],
  async run([set = ''], flags) {
    const options = { ...flags, set, agents: flags.agent };
    if (flags.dryRun) return showPlan(options);
    const data = await sweep(options);
    const problem = data.runs.flatMap((run) => problemWith(run) ?? []).join('\n');
    return { data, text: () => describeRuns(data.runs), failures: data.failures, problem };
  },
});
