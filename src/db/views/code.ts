// Views of the repositories' current source.
import {
  CENTRALITY_COLUMNS,
  FILE_COLUMNS,
  FILE_PROBLEM_COLUMNS,
  UNRESOLVED_CALL_COLUMNS,
} from '../../core/analysis-tables.js';
import type { Column } from '../../core/columns.js';
import { difficultyScores, SCORE_COLUMNS } from './difficulty.js';
import { functionColumns, passed, repoColumn, stored, type View } from './view.js';

const functions: View = {
  name: 'functions',
  comment: "One row per def or async def in a repository's current source, nested ones too, tests left out",
  columns: {
    repo: repoColumn(),
    ...functionColumns('f'),
    ...passed('d', SCORE_COLUMNS),
    covering_tests: [
      'CASE WHEN len(v.tests) > 0 OR NOT r.is_partial THEN coalesce(len(v.tests), 0)::INT END',
      'Passing tests that run it. NULL before screening. Where static_recall.is_partial it is a lower bound, and NULL in place of 0',
    ],
    runs_at_import: [
      'CASE WHEN v.at_import THEN true WHEN r.can_swap AND NOT list_contains(r.preloaded, f.path) THEN false END',
      'It runs at import or collection, outside any test. NULL before screening, and where the import was not traced',
    ],
    failing_tests: [
      "CASE WHEN x.outcome NOT IN ('timeout', 'crashed', 'invalid') THEN len(x.failing)::INT END",
      'Passing tests that fail once its body is removed. NULL before screening, and where the run did not finish',
    ],
    removal_confirmed: [
      "x.is_confirmed OR x.route = 'fresh'",
      'failing_tests comes from a fresh run of the whole suite, not from the fast path. NULL before screening',
    ],
    ...Object.fromEntries(
      CENTRALITY_COLUMNS.map(({ name }) => [
        `combined_${name}`,
        [`k.${name}`, `${name} on static and observed calls together. NULL before screening`],
      ]),
    ),
  },
  from: `stored.current_repos r
    JOIN stored.functions f USING (analysis_id)
    LEFT JOIN stored.scores d ON d.function_id = f.function_id
    LEFT JOIN stored.coverage v ON v.trace_id = r.trace_id AND v.function_id = f.function_id
    LEFT JOIN stored.combined_centralities k ON k.trace_id = r.trace_id AND k.function_id = f.function_id AND r.has_same_calls
    LEFT JOIN stored.removals x ON x.environment_id = r.environment_id AND x.function_id = f.function_id`,
};

const calls: View = {
  name: 'calls',
  comment: 'One row per distinct call edge between two functions',
  columns: {
    repo: repoColumn('name'),
    caller_id: ['caller_id', 'The function that calls'],
    callee_id: ['callee_id', 'The function that is called'],
    is_static: ['s.is_static IS NOT NULL', 'Static analysis found the edge'],
    is_observed: [
      'CASE WHEN name IN (SELECT name FROM stored.current_repos WHERE trace_id IS NOT NULL) THEN o.is_observed IS NOT NULL END',
      'The tests made this call. NULL before screening',
    ],
    resolution: ['s.resolution', 'How the static edge was resolved. NULL for one that was only observed'],
  },
  from: `(SELECT r.name, c.*, true AS is_static FROM stored.current_repos r JOIN stored.calls c USING (analysis_id)) s
    FULL JOIN (
      SELECT r.name, c.*, true AS is_observed FROM stored.current_repos r JOIN stored.observed_calls c USING (trace_id)
    ) o USING (name, caller_id, callee_id)`,
};

function analysisView(name: string, comment: string, columns: readonly Column[]): View {
  return {
    name,
    comment,
    columns: { repo: repoColumn(), ...stored('t', columns) },
    from: `stored.current_repos r JOIN stored.${name} t USING (analysis_id)`,
  };
}

const files = analysisView('files', 'One row per source file', FILE_COLUMNS);
const unresolvedCalls = analysisView(
  'unresolved_calls',
  'One row per call site that gave no edge',
  UNRESOLVED_CALL_COLUMNS,
);
const fileProblems = analysisView(
  'file_problems',
  'One row per place where a source file could not be read',
  FILE_PROBLEM_COLUMNS,
);

const ofAnalysis = (measure: string, table: string): string =>
  `CASE WHEN r.analysis_id IS NOT NULL THEN (SELECT ${measure} FROM stored.${table} t WHERE t.analysis_id = r.analysis_id) END`;

const repos: View = {
  name: 'repos',
  comment: 'One row per repository, at its current snapshot. Statistics are NULL before analysis',
  columns: {
    repo: repoColumn(),
    origin: ['r.origin', 'Where it was added from'],
    commit: [
      'r.commit',
      'Its git commit, where it has one. The snapshot of a folder includes uncommitted changes',
    ],
    snapshot: ['r.snapshot', 'The hash of its content'],
    revision: ['r.revision', 'Counts the times it was added with other content or settings, from 1'],
    analysis_only: ['r.analysis_only', 'It came from a wheel, so it has no tests to run'],
    files_count: [ofAnalysis('count(*)', 'files'), 'Source files'],
    functions_count: [ofAnalysis('count(*)', 'functions'), 'Functions'],
    calls_count: [ofAnalysis('count(*)', 'calls'), 'Static call edges'],
    unresolved_calls_count: [ofAnalysis('count(*)', 'unresolved_calls'), 'Call sites that gave no edge'],
    total_lines: [ofAnalysis('sum(line_count)::BIGINT', 'files'), 'Lines in all source files'],
    avg_lines_per_file: [ofAnalysis('avg(line_count)', 'files'), 'Mean lines of a source file'],
    avg_lines_per_func: [ofAnalysis('avg(line_count)', 'functions'), 'Mean line_count of a function'],
    avg_cyclomatic: [ofAnalysis('avg(cyclomatic)', 'functions'), 'Mean cyclomatic complexity of a function'],
  },
  from: 'stored.current_repos r',
};

export const CODE_VIEWS: View[] = [
  repos,
  difficultyScores,
  functions,
  calls,
  files,
  unresolvedCalls,
  fileProblems,
];
