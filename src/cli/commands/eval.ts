import { type SweepOptions, sweep } from '../../index.js';
import { defineCommand, type Output, rowsAsText } from '../command.js';
import { evalFlags } from '../eval-flags.js';
import { describeRuns, problemsWith, shortened } from '../eval-text.js';

type EvalFlags = Omit<SweepOptions, 'agents'> & { agent: string[]; dryRun?: boolean };

async function showPlan(options: SweepOptions): Promise<Output> {
  const runs = await (await import('../../pipeline/eval/dry-run.js')).dryRun(options);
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
    const problem = problemsWith(data.runs).join('\n');
    return { data, text: () => describeRuns(data.runs), failures: data.failures, problem };
  },
});
