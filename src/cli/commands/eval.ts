import { Option } from 'commander';
import { counted } from '../../core/wording.js';
import { type EvaluateOptions, type EvaluateResult, evaluate } from '../../index.js';
import { defineCommand, rowsAsText } from '../command.js';
import { jobsFlag, numberFlag, sandboxFlag } from '../flags.js';
import { modelFlags } from '../model-flags.js';

export function describeRuns(runs: EvaluateResult[]): Promise<string> {
  return rowsAsText(
    runs.map(({ run, agent, solved, graded, errors, pending, solve_rate, mean_score }) => ({
      run,
      agent,
      solved,
      graded,
      errors,
      pending,
      solve_rate,
      mean_score,
    })),
  );
}

/** Errors, and a check that gave the wrong verdict. */
export function problemWith({
  run,
  agent,
  errors,
  last_error,
  graded,
  solved,
}: EvaluateResult): string | undefined {
  if (errors > 0 && last_error) {
    return `${counted(errors, 'attempt')} ended in an error, which is not counted against the agent. Run the same command to try again. The last said: ${last_error}`;
  }
  const wrong = { oracle: graded - solved, noop: solved }[agent];
  if (!wrong) return undefined;
  return `${agent} gave the wrong verdict on ${counted(wrong, 'attempt')}, so some tests are flaky. See the run "${run}" in the view results, and add the repository again with more --baseline-runs.`;
}

export const evalCommand = defineCommand<EvaluateOptions>({
  usage: 'eval <set>',
  summary: "have an agent repair a set's problems, and grade it by the real tests",
  flags: [
    new Option('--agent <spec>', 'openai:MODEL, or the checks oracle and noop').makeOptionMandatory(),
    new Option('--run <name>', "the run's name; the same name and settings resume it (default: SET-AGENT)"),
    new Option(
      '--mode <mode>',
      'remove (default) or targeted, which name the function, or discovery, which does not',
    ),
    numberFlag('--samples <n>', 'independent attempts at each problem (default: 1)'),
    ...modelFlags(),
    sandboxFlag(),
    jobsFlag(),
  ],
  examples: [
    'eval big --agent oracle',
    'eval big --agent openai:my-model --base-url http://localhost:8000/v1 --run first',
  ],
  async run([set = ''], flags) {
    const data = await evaluate({ ...flags, set });
    return { data, text: () => describeRuns([data]), failures: data.failures, problem: problemWith(data) };
  },
});
