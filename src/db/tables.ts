// The index's own tables, in the schema `stored`. They mirror the records and may change in any release:
// users query the views.
import { ANALYSIS_TABLES } from '../core/analysis-tables.js';
import type { Column } from '../core/columns.js';
import { TRACE_TABLES } from '../core/trace-tables.js';

export const SCORE_NAMES = [
  'difficulty',
  'local_difficulty',
  'system_difficulty',
  'local_difficulty_in_repo',
  'system_difficulty_in_repo',
] as const;

export function columnDefinitions(columns: readonly Column[]): string {
  return columns.map(({ name, type }) => `"${name}" ${type}`).join(', ');
}

function bulkTables(owner: string, layout: Record<string, readonly Column[]>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(layout).map(([name, columns]) => [name, `${owner} TEXT, ${columnDefinitions(columns)}`]),
  );
}

const USAGE =
  'input_tokens BIGINT, output_tokens BIGINT, cached_tokens BIGINT, reasoning_tokens BIGINT, cost DOUBLE';

export const TABLES: Record<string, string> = {
  ...bulkTables('analysis_id', ANALYSIS_TABLES),
  ...bulkTables('trace_id', TRACE_TABLES),
  repos: `id TEXT, name TEXT, revision INT, origin TEXT, commit TEXT, snapshot TEXT, source_id TEXT,
    environment_id TEXT, analysis_only BOOL`,
  analyses: 'id TEXT, source_id TEXT, version INT',
  environments: 'id TEXT, python_version TEXT, installer TEXT, frozen TEXT',
  baselines: 'id TEXT, command TEXT, runs INT, seconds DOUBLE',
  tests: 'environment_id TEXT, position INT, test_id TEXT, status TEXT, seconds DOUBLE, message TEXT',
  setup_failures: 'environment_id TEXT, outcome TEXT, message TEXT, "at" TEXT',
  traces: 'id TEXT, environment_id TEXT, analysis_id TEXT',
  screenings: `id TEXT, environment_id TEXT, function_id TEXT, outcome TEXT, route TEXT, failing INT[],
    seconds DOUBLE`,
  sets: 'name TEXT, holds TEXT, sql TEXT, seed BIGINT, selection TEXT, created_at TEXT',
  members: `set_name TEXT, function_id TEXT, problem_id TEXT, repo_id TEXT, analysis_id TEXT, stratum TEXT,
    ${SCORE_NAMES.map((name) => `${name} DOUBLE`).join(', ')}`,
  candidates: `id TEXT, environment_id TEXT, method TEXT, n_corruptions INT, function_id TEXT, outcome TEXT,
    failing INT[]`,
  datasets: 'id TEXT, set_name TEXT, method TEXT, revision INT, min_failing INT',
  dataset_entries: 'dataset_id TEXT, function_id TEXT, problem_id TEXT, rejection TEXT',
  runs: `name TEXT, set_name TEXT, spec TEXT, max_iterations INT, test_budget INT, temperature DOUBLE,
    max_tokens INT, thinking_budget INT`,
  plans: 'run TEXT, attempt_id TEXT, problem_id TEXT, sample INT, mode TEXT',
  attempts: `id TEXT, grade_id TEXT, patch TEXT, transcript TEXT, stop_reason TEXT, right_function BOOL,
    tool_calls INT, submissions INT, notes TEXT, seconds DOUBLE, ${USAGE}`,
  attempt_errors: `id TEXT, attempt_id TEXT, message TEXT, "at" TEXT, ${USAGE}`,
  grades: 'id TEXT, solved BOOL, score DOUBLE, outcome TEXT, still_failing INT',
};
