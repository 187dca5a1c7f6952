import { sqlString } from './connection.js';
import { TABLES } from './tables.js';
import { calls, fileProblems, files, functions, repos, unresolvedCalls } from './views/code.js';
import { candidates, problemFailures, problems, setMembers, sets } from './views/datasets.js';
import { difficultyScores } from './views/difficulty.js';
import { attemptErrors, results, runs } from './views/evaluation.js';
import { INTERNAL_VIEWS } from './views/internal.js';
import { baselines, coverage, removalFailures, screenings, staticRecall, tests } from './views/testing.js';
import { selectOf, type View } from './views/view.js';

/** Each view stands after those that it reads. */
export const VIEWS: View[] = [
  repos,
  difficultyScores,
  functions,
  calls,
  files,
  unresolvedCalls,
  fileProblems,
  baselines,
  tests,
  coverage,
  screenings,
  removalFailures,
  staticRecall,
  sets,
  setMembers,
  candidates,
  problems,
  problemFailures,
  runs,
  results,
  attemptErrors,
];

function createView(view: View): string[] {
  return [
    `CREATE VIEW ${view.name} AS ${selectOf(view)}`,
    `COMMENT ON VIEW ${view.name} IS ${sqlString(view.comment)}`,
    ...Object.entries(view.columns).map(
      ([name, [, comment]]) => `COMMENT ON COLUMN ${view.name}."${name}" IS ${sqlString(comment)}`,
    ),
  ];
}

export const SCHEMA_SQL: string = [
  'CREATE SCHEMA stored',
  ...Object.entries(TABLES).map(([name, columns]) => `CREATE TABLE stored.${name} (${columns})`),
  ...Object.entries(INTERNAL_VIEWS).map(([name, sql]) => `CREATE VIEW stored.${name} AS ${sql}`),
  ...VIEWS.flatMap(createView),
].join(';\n');
