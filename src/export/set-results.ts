// A set's attempts, run by run.
import { groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { counted, someNames } from '../core/wording.js';
import { readRows } from '../db/read.js';
import { notify } from '../pipeline/stage.js';
import { mixOf } from '../study/census.js';
import type { Exported, ExportRequest } from './format.js';

export interface ResultRow {
  run: string;
  agent: string;
  grader_version: number | null;
  problem_id: string;
  sample: number;
  mode: string | null;
  solved: boolean | null;
  score: number | null;
  error: string | null;
  is_flaky: boolean | null;
  is_imported: boolean;
  is_adaptive: boolean;
  right_function: boolean | null;
  still_failing: number | null;
  max_iterations: number | null;
  test_budget: number | null;
  /** Whether the attempt had more tool calls or test runs than the two settings above say. */
  has_grown: boolean | null;
  thinking_budget: number | null;
  tool_set: string | null;
  patch_id: string | null;
  patch_blob: string | null;
  transcript_blob: string | null;
  repo: string | null;
  path: string | null;
  qualname: string | null;
}

const RESULTS = `SELECT run, agent, grader_version, problem_id, sample, mode, solved, score, error, is_flaky, is_imported, is_adaptive,
    right_function, still_failing, max_iterations, test_budget, thinking_budget, tool_set, patch_id, patch_blob,
    transcript_blob, repo, path, qualname, allowed_tool_calls > max_iterations OR allowed_test_runs > test_budget AS has_grown
  FROM results SEMI JOIN (FROM set_attempts WHERE set_name = $set) USING (run, attempt_id) ORDER BY run, problem_id, mode, sample`;

async function chosenRuns({ stage, set, runs }: ExportRequest): Promise<Map<string, ResultRow[]>> {
  const byRun = groupBy(await readRows<ResultRow>(stage.workspace, RESULTS, { set }), ({ run }) => run);
  if (byRun.size === 0)
    throw new InputError(
      `There are no results on a set "${set}". "breakpoint stats --by set_name,run" lists the sets and runs that have results.`,
    );
  const unknown = runs.find((run) => !byRun.has(run));
  if (unknown !== undefined)
    throw new InputError(
      `The set "${set}" has no run "${unknown}". Use one of: ${someNames([...byRun.keys()])}.`,
    );
  // No format can mark a run as adaptive, so a reader would take its raw rate for the agent's rate.
  const adaptive = (runs.length ? runs : [...byRun.keys()]).filter((run) => byRun.get(run)?.[0]?.is_adaptive);
  if (adaptive.length > 0) {
    const why = `the raw rate of an adaptive run is biased toward 50%. The view runs has the estimate, and the view results has the attempts.`;
    if (runs.length > 0 || adaptive.length === byRun.size)
      throw new InputError(`Cannot export ${someNames(adaptive, 3)}, because ${why}`);
    notify(stage, `The export leaves out ${someNames(adaptive, 3)}, because ${why}`);
    for (const run of adaptive) byRun.delete(run);
  }
  if (runs.length) return new Map([...byRun].filter(([run]) => runs.includes(run)));
  // oracle and noop only check the problems. Other tools would treat them as real agents, so they are left out.
  const agents = [...byRun].filter(
    ([, [row]]) => row?.is_imported || !/^(oracle|noop)$/.test(row?.agent ?? ''),
  );
  return agents.length ? new Map(agents) : byRun;
}

/** Refuses runs with different grader versions. No format records the version, so a reader would mix the grades. */
export async function resultsOfSet(request: ExportRequest): Promise<Map<string, ResultRow[]>> {
  const runs = await chosenRuns(request);
  const mix = mixOf(
    [...runs].flatMap(([run, [row]]) => (row?.grader_version ? { run, version: row.grader_version } : [])),
  );
  if (mix) throw new InputError(`${mix} Or choose some runs with --run.`);
  return runs;
}

/** Counts the distinct pairs of problem and sample. This is below `rows.length` if a problem was run in two modes. */
export const distinctSamples = (rows: ResultRow[]): number =>
  new Set(rows.map(({ problem_id, sample }) => `${sample} ${problem_id}`)).size;

/** A note for a format that records the budgets of a run. */
export function notesOnBudgets(rows: ResultRow[]): string[] {
  const grown = rows.filter(({ has_grown }) => has_grown).length;
  if (grown === 0) return [];
  return [
    `The budgets of ${counted(grown, 'attempt')} grew with the size of a region. The export has max_iterations and test_budget as they were before they grew. For what each attempt had, see allowed_tool_calls and allowed_test_runs in the view results.`,
  ];
}

/** The summary of an export that wrote only the `graded` attempts out of `all`. */
export function exportedWithoutErrors(path: string, all: ResultRow[], graded: ResultRow[]): Exported {
  return {
    paths: [path],
    problems: new Set(graded.map(({ problem_id }) => problem_id)).size,
    attempts: graded.length,
    notes:
      all.length > graded.length
        ? [`The export leaves out ${counted(all.length - graded.length, 'attempt')} that ended in an error.`]
        : [],
  };
}
