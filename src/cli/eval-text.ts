// What the commands that evaluate print.
import { pick } from '../core/collections.js';
import { printable } from '../core/printable.js';
import { counted, shellWord } from '../core/wording.js';
import type { RunResult } from '../index.js';
import { errorBounds, estimateText, messagesOf } from '../study/notices.js';
import { rowsAsText } from './command.js';

export const shortened = (spec: string): string => (spec.length > 40 ? `${spec.slice(0, 39)}…` : spec);

function remarksOn(result: RunResult): string[] {
  const { run, graded, solved, errors, pending, stopped, folder } = result;
  const { without_calls, with_network, with_refusals, flagged, flagged_solves, flaky } = result;
  const { is_adaptive, estimate, notices = [] } = result;
  const unfinished = is_adaptive
    ? 'before all its problems were attempted'
    : `with ${counted(pending, 'attempt')} pending`;
  const remarks = [
    is_adaptive &&
      (estimate
        ? `the estimated solve rate is ${estimateText(estimate)}. The problems were chosen for this agent, so solved / graded is not its solve rate.`
        : 'this run is adaptive, so it has no solve rate. To get an estimate, run the command with --adaptive until it has graded attempts.'),
    ...messagesOf(notices),
    graded > 0 &&
      without_calls === graded &&
      'the model never called a tool. Check that its server and chat template support tools.',
    graded > 0 &&
      errors > 0 &&
      !is_adaptive &&
      `the solve rate leaves out errors. It would be ${errorBounds(solved, graded, errors)}, depending on whether they count as unsolved or as solved.`,
    result.not_applied &&
      `${counted(result.not_applied, 'answer')} could not be applied, which counts as a failure. See notes in the view results.`,
    with_network &&
      `${counted(with_network, 'attempt')} had network access, and could have fetched the original code.`,
    with_refusals &&
      `${counted(with_refusals, 'attempt')} asked for a host that is not allowed. See refused_requests in the view results.`,
    flagged &&
      `the safety gate flagged ${counted(flagged, 'attempt')}, with ${counted(flagged_solves, 'solve')} among them. See safety_flags in the view results.`,
    flaky &&
      `the problems of ${counted(flaky, 'attempt')} are flaky, which means that the same patch got different verdicts. See the view test_runs.`,
    stopped === 'max_cost' && `stopped at --max-cost, ${unfinished}. Raise the limit to continue.`,
    stopped === 'outage' && `stopped after ten errors in a row, ${unfinished}.`,
    folder &&
      `your next problem is ready, and the time for it has started:\n  cd ${shellWord(folder)}\n  cat HUMAN_EVAL_README.md`,
  ];
  return remarks.flatMap((remark) => (remark ? printable(`${run}: ${remark}\n`) : []));
}

export async function describeRuns(runs: RunResult[]): Promise<string> {
  const hidesTests = runs.some(({ passed_shown, solved }) => passed_shown !== solved);
  const hasCost = runs.some(({ cost }) => cost !== null);
  const hasRates = runs.some(({ is_adaptive }) => !is_adaptive);
  const hasEstimates = runs.some(({ is_adaptive }) => is_adaptive);
  const rows = runs.map((run) => ({
    run: run.run,
    agent: shortened(run.agent),
    solved: run.solved,
    ...(hidesTests && pick(run, 'passed_shown')),
    ...pick(run, 'graded', 'errors', 'pending'),
    ...(hasRates && pick(run, 'solve_rate', 'mean_score')),
    ...(hasEstimates && { estimated_rate: run.estimate?.rate ?? null }),
    ...(hasCost && pick(run, 'cost')),
  }));
  return (await rowsAsText(rows)) + runs.flatMap(remarksOn).join('');
}

/** Explains why a run makes the command fail: an unknown cost, errors, or a wrong verdict for oracle or noop. */
function problemWith(result: RunResult): string | undefined {
  const { run, agent, errors, last_error, graded, solved, stopped } = result;
  if (stopped === 'unknown_cost')
    return `${run} was stopped because the cost of an attempt is unknown, so --max-cost cannot be enforced. Give the model's price with --prices FILE, or have your agent report its cost.`;
  if (errors > 0 && last_error) {
    return `${run}: ${counted(errors, 'attempt')} ended in an error, which is not counted against the agent. Run the same command to try again. The last error was: ${last_error}`;
  }
  const wrong = { oracle: graded - solved, noop: solved }[agent];
  if (!wrong) return undefined;
  return `${agent} got the wrong verdict on ${counted(wrong, 'attempt')}, so some tests are flaky. See the run "${run}" in the view results, and add the repository again with a higher --baseline-runs.`;
}

export const problemsWith = (runs: RunResult[]): string[] => runs.flatMap((run) => problemWith(run) ?? []);
