// One function for each stage. Each loads its own code on first use.
import { stage } from './options.js';
import type { ImportProblemsOptions, ImportProblemsResult } from './types.js';

/** The function has further options, which are only for Breakpoint's commands. */
type Importer = { importProblems(options: ImportProblemsOptions): Promise<ImportProblemsResult> };

/** Snapshots repositories into the workspace. It runs none of their code, and never writes to them. */
export const add = stage('add', () => import('../pipeline/add/add.js'));

/** Measures every function and builds each call graph, without running any code. */
export const analyze = stage('analyze', () => import('../pipeline/analyze/analyze.js'));

/** Builds environments, runs baselines, traces the tests, and finds which of them each function's removal fails. */
export const screen = stage('screen', () => import('../pipeline/screen/screen.js'));

/** Runs one SELECT on the workspace's views. */
export const sql = stage('sql', () => import('../pipeline/sql/sql.js'));

/** Writes the result of one SELECT to a Parquet file, with its SQL types. */
export const sqlToParquet = stage('sqlToParquet', () => import('../pipeline/sql/sql.js'));

/** One repository's call graph as GraphML or graphology JSON. This is the command `graph`. */
export const callGraph = stage('callGraph', () => import('../export/call-graph.js'));

/** Serves the explorer on 127.0.0.1, until it is closed or `signal` aborts. */
export const serve = stage('serve', () => import('../explorer/serve.js'));

/** What the workspace holds. */
export const status = stage('status', () => import('../pipeline/status/status.js'));

/** Checks the programs that the stages need. */
export const doctor = stage('doctor', () => import('../pipeline/doctor/doctor.js'));

/** Freezes a named set of functions or problems, with their difficulty scores. */
export const select = stage('select', () => import('../pipeline/select/select.js'));

/** Turns a set's functions into problems, each confirmed by a fresh run of the whole suite. */
export const corrupt = stage('corrupt', () => import('../pipeline/corrupt/corrupt.js'));

/** Makes a set of problems from a TOML file of written bugs and hidden tests. */
export const load = stage('load', () => import('../pipeline/load/load.js'));

/** Has an agent attempt a set's problems, and grades each attempt by the real tests. */
export const evaluate = stage('evaluate', () => import('../pipeline/eval/evaluate.js'));

/** The same for several agents, budgets or modes, each as a run of its own. This is the command `eval`. */
export const sweep = stage('sweep', () => import('../pipeline/eval/evaluate.js'));

/** Runs the tests again on the stored patches of some runs. No agent is called. */
export const regrade = stage('regrade', () => import('../pipeline/regrade/regrade.js'));

/** All that was said and done in one attempt, with its patch. */
export const transcript = stage('transcript', () => import('../pipeline/transcript/transcript.js'));

/** Solve rates with their intervals, or pass@k, a regression, correlations or curves. A figure that the data cannot give is null, beside a `reason`. */
export const stats = stage('stats', () => import('../pipeline/stats/stats.js'));

/** A paired test of two runs or agents on the problems that both tried. */
export const compare = stage('compare', () => import('../pipeline/compare/compare.js'));

/** Fits item response models and a model from features to difficulty, validates it, and stores its predictions. */
export const calibrate = stage('calibrate', () => import('../pipeline/calibrate/calibrate.js'));

/** Writes one figure as SVG, PNG, PDF, or a Vega-Lite spec with its data. */
export const plot = stage('plot', () => import('../figures/plot.js'));

/** Writes one self-contained HTML file, with every figure that the data supports. */
export const report = stage('report', () => import('../report/report.js'));

/** Adds other tools' attempts to the view `results`. A fault in any file stores nothing. This is the command `import results`. */
export const importResults = stage('importResults', () => import('../import/results/import-results.js'));

/** Makes a set from each file of Breakpoint's problems, or of SWE-bench or SWE-smith instances. This is the command `import problems`. */
export const importProblems = stage(
  'importProblems',
  (): Promise<Importer> => import('../import/problems/import-problems.js'),
);

/** Writes a set's problems or results in another tool's format. This is the command `export`. */
export const exportSet = stage('exportSet', () => import('../export/export.js'));

/** Says what rests on a repository, set or run, and with `yes` removes it with all of that. */
export const remove = stage('remove', () => import('../pipeline/remove/remove.js'));

/** Deletes the caches, and content that no record names. No result changes. */
export const clean = stage('clean', () => import('../pipeline/clean/clean.js'));

/** Runs jobs from a queue until `signal` aborts, and returns how many it did. */
export const worker = stage('worker', () => import('../pipeline/worker/worker.js'));
