// The messages between the server and the page. The page imports this file, so it must not use Node's modules.
import type { ShownEntry } from '../agents/episode.js';
import type { Estimate } from '../difficulty/adaptive.js';
import type { Status } from '../pipeline/status/status.js';
import type { Submission } from '../schema/attempt-steps.js';
import type { RateRow } from '../study/rate-table.js';

export const PAGE_ROWS = 50;
export const CHART_ROWS = 5000;

/** The requested page, or the last page if there are fewer pages. Pages are numbered from 0. */
export const nearestPage = (wanted: number, total: number, pageRows: number): number =>
  Math.min(wanted, Math.max(0, Math.ceil(total / pageRows) - 1));

export const COMPLEXITIES = [
  'code_line_count',
  'body_statements',
  'body_tokens',
  'cyclomatic',
  'cognitive',
  'max_nesting',
  'halstead_volume',
  'halstead_full_volume',
] as const;
export const CENTRALITIES = [
  'harmonic',
  'harmonic_sum',
  'harmonic_in',
  'bidirectional_harmonic',
  'pagerank',
  'betweenness',
  'degree',
  'in_degree',
  'out_degree',
] as const;

/** A user's own column can have any range, negative numbers included, so its axis is linear. */
export const isOwnAxis = (name: string): boolean =>
  ![...COMPLEXITIES, ...CENTRALITIES].some((known) => known === name);

/** The values of the user's own columns, by name. */
export type OwnValues = Record<string, string | number | boolean | null>;

/** Lists, structs and integers beyond 2^53 come as text. */
export type TableValue = string | number | boolean | null;
export type Fields = Record<string, TableValue>;

export interface State {
  /** Changes whenever there is something new to show. */
  version: string;
  workspace: string;
  /** The flag that a command needs to find this workspace. Either empty, or --workspace and the folder. */
  flag: string;
  /** Why the newest results are missing, if they are. */
  trouble: string | null;
  /** The `mark` of each run that an eval command is working on. */
  running: string[];
}

export type RepoRow = Status['repos'][number];

export type SetRow = Omit<Status['sets'][number], 'members'> & { members: number | null };

/** The overview's rates are those of `stats --by` with these columns. */
export const RATES_BY = ['set_name', 'run', 'agent', 'mode'];

export interface RunRow {
  set_name: string;
  run: string;
  mark: string;
  agent: string;
  mode: string | null;
  is_imported: boolean;
  is_adaptive: boolean;
  had_network: boolean;
  /** These two count the whole run, in all of its modes. They are 0 unless `eval` made the run on this set. */
  planned: number;
  pending: number;
  graded: number;
  errors: number;
  solved: number;
  cost: number | null;
  /** The rate of `counts`, or else of `estimate`. */
  rate: number | null;
  /** The row of `stats`. Null if `stats` leaves the run out. */
  counts: RateRow | null;
  estimate: Estimate | null;
}

export interface Overview {
  repos: RepoRow[];
  sets: SetRow[];
  runs: RunRow[];
  /** What `stats` says about the rates. */
  notices: string[];
  /** The next command to run, as `status` suggests it. */
  next: string;
}

export interface Catalog {
  views: { name: string; comment: string; columns: { name: string; type: string; comment: string }[] }[];
  queries: { name: string; comment: string; sql: string }[];
}

export interface Query {
  /** Identifies one run of the query. Requests with the same ticket read the same rows. */
  ticket: string;
  sql: string;
  params: Record<string, string>;
}

/** A query that samples gives other rows each time, so a result that was dropped is never made again unasked. */
export const ROWS_GONE = 'The explorer no longer holds the rows of this result.';

export interface Sort {
  column: string;
  descending: boolean;
}

export interface Fault {
  message: string;
  /** An offset into the query's text. */
  position: number | null;
}

/** `parameters` lists the parameter names in the query, as far as the query could be parsed. */
export type Answer<T> = { parameters: string[] } & ({ fault: Fault } | { fault: null; result: T });

export interface ResultPage {
  columns: { name: string; type: string }[];
  rows: TableValue[][];
  page: number;
  pageRows: number;
  total: number;
  isCut: boolean;
  seconds: number;
}

/** Functions that are too close together on the map to draw separately. Either all have attempts, or none has. */
export interface MapPoint {
  x: number;
  y: number;
  x0: number;
  x1: number;
  y0: number;
  y1: number;
  functions: number;
  /** Whether its functions are in the box. Without a box, every function is selected. */
  is_selected: boolean;
  /** Null unless the point is a single function. */
  function_id: string | null;
  qualname: string | null;
  graded: number;
  solved: number;
}

/** How many functions a problem breaks. */
export type Corruptions = 'one' | 'several';

export interface DifficultyMap {
  x: string;
  y: string;
  points: MapPoint[];
  /** Notices about the attempts and functions that the map leaves out. */
  notices: string[];
  repos: string[];
  /**
   * Repositories that are not analysed yet. `select` would analyse them, and find more functions than the map shows.
   */
  unanalysed: string[];
  /** The user's own numeric columns, which either axis can show. */
  own: string[];
  /** Runs that have a solve rate to show. */
  runs: string[];
  /** The kind of problem that the rates count, and the kinds that the chosen run has attempted. */
  corruptions: Corruptions;
  corruptionChoices: Corruptions[];
  /** The functions in the box. */
  selected: { rows: MapRow[]; page: number; total: number; sql: string };
}

export interface MapRow {
  function_id: string;
  qualname: string;
  repo: string;
  path: string;
  x: number;
  y: number;
  difficulty: number;
  failing_tests: number | null;
  graded: number | null;
  solve_rate: number | null;
}

/** The first items of a list, and the length of the whole list. */
export interface FirstRows<T> {
  items: T[];
  total: number;
}

export interface Neighbour {
  start_line: number;
  function_id: string;
  qualname: string;
  path: string;
  is_static: boolean;
  is_observed: boolean;
}

export interface Metric {
  name: string;
  comment: string;
  value: number | null;
  /** Mid-rank percentiles, from 0 to 1. */
  in_workspace: number | null;
  in_repo: number | null;
}

export interface AttemptRow {
  attempt_id: string;
  run: string;
  agent: string;
  problem_id: string;
  mode: string | null;
  sample: number;
  status: string;
  solved: boolean | null;
  score: number | null;
  cost: number | null;
}

/** Runs with the same settings share an attempt, which is listed once. `run` is the first of them. */
export type ListedAttempt = AttemptRow & { runs: string };

export interface ProblemRow {
  problem_id: string;
  sets: string;
  method: string;
  mutator: string | null;
  n_corruptions: number;
  failing_tests: number;
}

export interface FunctionDetail {
  function_id: string;
  repo: string;
  path: string;
  qualname: string;
  start_line: number;
  /** False if the function exists only in an older snapshot that a set uses. */
  is_current: boolean;
  /** False where the repository was added again, and has not been analysed since. */
  is_analysed: boolean;
  is_traced: boolean;
  /** True if the calls of some tests could not be traced. */
  is_partial: boolean;
  difficulty: number;
  /** In logits, with its 95% interval. */
  predicted_difficulty: number | null;
  predicted_difficulty_low: number | null;
  predicted_difficulty_high: number | null;
  changed_on: string | null;
  first_released_on: string | null;
  covering_tests: number | null;
  failing_tests: number | null;
  source: string;
  metrics: Metric[];
  /** The user's own columns that are not numbers. The numbers are among the metrics. */
  labels: OwnValues;
  callers: FirstRows<Neighbour>;
  callees: FirstRows<Neighbour>;
  tests: FirstRows<{ test_id: string; fails: boolean | null }>;
  problems: ProblemRow[];
  attempts: FirstRows<ListedAttempt>;
}

export interface Bug {
  repo: string;
  method: string;
  targets: {
    function_id: string;
    path: string;
    qualname: string;
    mutator: string | null;
    at_import: boolean;
  }[];
  /** Null unless the problem is a region. `dropped` names its deleted helpers. */
  region: { dropped: string[] } | null;
  diff: string;
}

export interface TestRow {
  test_id: string;
  is_held_out: boolean;
  message: string | null;
}

export interface PlaceInSet {
  set_name: string;
  /** From 1 to `total`. */
  position: number;
  total: number;
  previous: string | null;
  next: string | null;
}

export interface ProblemDetail {
  problem_id: string;
  places: PlaceInSet[];
  /** Null for an imported task, and for a problem that is known only from imported results. */
  bug: Bug | null;
  is_task: boolean;
  own: OwnValues;
  tests: FirstRows<TestRow>;
  /** The tests that could not be held out fairly. One that is graded is shown to the agent. */
  unfair: FirstRows<TestRow & { is_graded: boolean }>;
  attempts: FirstRows<ListedAttempt>;
}

export type SubmissionRow = Omit<Submission, 'patch_id' | 'patch'>;

export interface AttemptDetail {
  /** The attempt's row in `results`. */
  result: AttemptRow & Fields;
  /** Every run that shares the attempt. */
  runs: string[];
  bug: Bug | null;
  patch: string | null;
  entries: ShownEntry[];
  submissions: SubmissionRow[];
  /** Tests that failed before the patch, after it, or both. Null if this workspace has not graded the attempt. */
  tests: FirstRows<TestRow & { outcome: 'fixed' | 'still failing' | 'newly failing' }> | null;
}

export interface FigureChoices {
  /** A figure without `needsAttempts` describes code. */
  figures: { name: string; title: string; takes: string[]; needsAttempts: boolean }[];
  /** The set with the most graded attempts comes first. `runs` are those that a figure can count. */
  sets: { name: string; runs: string[] }[];
  metrics: string[];
  hasFunctions: boolean;
}

export type FigureAnswer =
  { svg: string; caption: string; command: string; nothingToShow: string | undefined } | { reason: string };
