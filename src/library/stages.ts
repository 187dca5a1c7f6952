// One function for each stage. Each function loads its code when it is first called.
import { stage } from './options.js';
import type { ImportProblemsOptions, ImportProblemsResult } from './types.js';

/** Hides the function's extra options, which only the aliases for Breakpoint's commands use. */
type Importer = { importProblems(options: ImportProblemsOptions): Promise<ImportProblemsResult> };

/** Stores a snapshot of each repository in the workspace. It never runs their code or changes their files. */
export const add = stage('add', () => import('../pipeline/add/add.js'));

/** Measures every function and builds each call graph, without running any code. */
export const analyze = stage('analyze', () => import('../pipeline/analyze/analyze.js'));

/**
 * Builds environments and runs baselines. It then finds which tests run each function, and which tests fail when the
 * function's body is removed.
 */
export const screen = stage('screen', () => import('../pipeline/screen/screen.js'));

/** Runs one SELECT on the workspace's views. */
export const sql = stage('sql', () => import('../pipeline/sql/sql.js'));

/** Writes the result of one SELECT to a Parquet file, with its SQL types. */
export const sqlToParquet = stage('sqlToParquet', () => import('../pipeline/sql/sql.js'));

/** Returns one repository's call graph as GraphML or graphology JSON. This is the command `graph`. */
export const callGraph = stage('callGraph', () => import('../export/call-graph.js'));

/** Serves the explorer on 127.0.0.1, until it is closed or `signal` aborts. */
export const serve = stage('serve', () => import('../explorer/serve.js'));

/** Lists the repositories, sets and runs in the workspace. */
export const status = stage('status', () => import('../pipeline/status/status.js'));

/** Checks the programs that the stages need, and the stored data. With `repair`, it mends that data. */
export const doctor = stage('doctor', () => import('../pipeline/doctor/doctor.js'));

/** Freezes a named set of functions or problems, with their difficulty scores. */
export const select = stage('select', () => import('../pipeline/select/select.js'));

/** Turns a set's functions into problems, each confirmed by a fresh run of the whole suite. */
export const corrupt = stage('corrupt', () => import('../pipeline/corrupt/corrupt.js'));

/** Makes one set whose problems range from single functions to whole packages. */
export const ladder = stage('ladder', () => import('../pipeline/ladder/ladder.js'));

/** Makes a set of problems from a TOML file of written bugs and hidden tests. */
export const load = stage('load', () => import('../pipeline/load/load.js'));

/** Runs one agent on a set's problems, and grades each attempt with the repository's tests. */
export const evaluate = stage('evaluate', () => import('../import/answers/evaluate.js'));

/** Like `evaluate`, but makes one run for each of several agents, budgets or modes. This is the command `eval`. */
export const sweep = stage('sweep', () => import('../import/answers/evaluate.js'));

/** Runs the tests again on the stored patches of some runs. No agent is called. */
export const regrade = stage('regrade', () => import('../pipeline/regrade/regrade.js'));

/** Returns the messages, tool calls, patch and outcome of one attempt. */
export const transcript = stage('transcript', () => import('../pipeline/transcript/transcript.js'));

/**
 * Computes solve rates with their intervals, or pass@k, a regression, correlations or curves. If the data is not enough
 * for a number, that number is null and `reason` says why.
 */
export const stats = stage('stats', () => import('../pipeline/stats/stats.js'));

/** Describes the functions or a set, without using any attempt. This is the command `stats --describe`. */
export const describe = stage('describe', () => import('../pipeline/stats/describe.js'));

/** Compares two runs or agents with a paired test, on the problems that both attempted. */
export const compare = stage('compare', () => import('../pipeline/compare/compare.js'));

/**
 * Ranks runs or agents on the problems that all of them attempted, with rank intervals and a corrected test of each
 * pair. This is the command `compare` with more than two names, or with `--all`.
 */
export const rank = stage('rank', () => import('../pipeline/compare/compare.js'));

/**
 * Fits item response models to the results. It then fits and validates a model that predicts difficulty from features,
 * and stores the predictions.
 */
export const calibrate = stage('calibrate', () => import('../pipeline/calibrate/calibrate.js'));

/** Writes one figure as SVG, PNG, PDF, or a Vega-Lite spec with its data, and its caption beside it. */
export const plot = stage('plot', () => import('../figures/plot.js'));

/** Writes one self-contained HTML file, with every figure that the data supports. */
export const report = stage('report', () => import('../report/report.js'));

/**
 * Adds other tools' attempts to the view `results`. If any file has an error, nothing is stored. This is the command
 * `import results`.
 */
export const importResults = stage('importResults', () => import('../import/results/import-results.js'));

/**
 * Makes a set from each file of Breakpoint's problems, or of SWE-bench or SWE-smith instances. This is the command
 * `import problems`.
 */
export const importProblems = stage(
  'importProblems',
  (): Promise<Importer> => import('../import/problems/import-problems.js'),
);

/** Stores your own columns for functions, problems or agents, and adds them to the views. This is `import features`. */
export const importFeatures = stage('importFeatures', () => import('../import/features/import-features.js'));

/** Writes a set's problems or results in another tool's format. This is the command `export`. */
export const exportSet = stage('exportSet', () => import('../export/export.js'));

/** Lists what depends on a repository, set, run or column. With `yes`, it removes the item and everything that is listed. */
export const remove = stage('remove', () => import('../pipeline/remove/remove.js'));

/** Deletes the caches, and stored files that no record refers to. No result changes. */
export const clean = stage('clean', () => import('../pipeline/clean/clean.js'));

/** Runs jobs from a queue until `signal` aborts, and returns the number of jobs that it ran. */
export const worker = stage('worker', () => import('../pipeline/worker/worker.js'));
