import { printable } from '../../core/printable.js';
import { counted } from '../../core/wording.js';
import { type SweepOptions, sweep } from '../../index.js';
import type { RunPlan } from '../../pipeline/eval/dry-run.js';
import { defineCommand, type Output, rowsAsText } from '../command.js';
import { evalFlags } from '../eval-flags.js';
import { describeRuns, problemsWith, shortened } from '../eval-text.js';

type EvalFlags = Omit<SweepOptions, 'agents'> & { agent: string[]; dryRun?: boolean };

function describeLargest({ run, largest_budgets }: RunPlan): string {
  const { max_iterations, test_budget, max_tokens, time_limit } = largest_budgets ?? {};
  const budgets = [
    max_iterations && counted(max_iterations, 'tool call'),
    test_budget && counted(test_budget, 'test run'),
    max_tokens && `${counted(max_tokens, 'token')} for each reply`,
    time_limit && counted(time_limit, 'second'),
  ].filter(Boolean);
  return budgets.length ? printable(`${run}: its largest region gets ${budgets.join(', ')}.\n`) : '';
}

async function showPlan(options: SweepOptions): Promise<Output> {
  const runs = await (await import('../../import/answers/evaluate.js')).dryRun(options);
  const rows = runs.map(({ price, estimated_cost, largest_budgets: _largest, ...run }) => ({
    ...run,
    agent: shortened(run.agent),
    price_per_million: price && `$${price.input} in, $${price.output} out`,
    estimated_cost,
  }));
  return {
    data: { runs },
    text: async () =>
      `${await rowsAsText(rows)}${runs.map(describeLargest).join('')}This was a dry run. Nothing was made.\n`,
  };
}

export const evalCommand = defineCommand<EvalFlags>({
  usage: 'eval <set>',
  summary: "Run agents on a set's problems",
  description: [
    "Let agents try to repair the problems of a set, and grade each attempt with the repository's " +
      'tests. Each combination of agent, budget and mode becomes one run. If the command stops, run it ' +
      'again to continue.',
    'Before you pay for a model, check the set with `oracle`, which must solve every problem, and ' +
      '`noop`, which must solve none. The exit code is 1 if one of these two gets the wrong verdict, or ' +
      'if an attempt ends in an error.',
    'The options are grouped by the kind of agent that takes them. In addition, a module takes --tools, ' +
      '--max-iterations, --test-budget and --env. A command agent takes --base-url, which lets it reach ' +
      'that host. A person and `search` take --test-budget. `search`, `oracle` and `noop` do not take ' +
      '--agent-version or --instructions. An option that none of your agents takes is an error.',
  ],
  page: 'reference/evaluation.md',
  args: {
    set: 'The name of a set that has problems.',
  },
  flags: evalFlags(),
  examples: [
    'eval big --agent oracle --agent noop',
    'eval big --agent openai:my-model --base-url http://localhost:8000/v1 --run first',
    'eval big --agent openai:my-model --adaptive 50',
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
