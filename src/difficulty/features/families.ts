// Lists every feature of difficulty. A family is a group of related features. The columns of each family in this list
// are added to the stored tables and the views, and `calibrate` uses them by default. It uses no other measurement by
// default.
import type { Columns, RowOf } from '../../core/columns.js';
import { centrality } from './centrality.js';
import { clues } from './clues.js';
import { controlFlow } from './control-flow.js';
import { failingTests } from './failing-tests.js';
import type {
  ConfirmedBug,
  Family,
  FunctionCode,
  ImportedTask,
  NumberedGraph,
  OutlinedRepo,
  StoredProblem,
} from './family.js';
import { fix } from './fix.js';
import { halstead } from './halstead.js';
import { patchSize } from './patch-size.js';
import { placement } from './placement.js';
import { region } from './region.js';
import { size } from './size.js';
import { spread } from './spread.js';
import { statement } from './statement.js';
import { strength } from './strength.js';
import { surroundings } from './surroundings.js';
import { testPatch } from './test-patch.js';
import { unseen } from './unseen.js';
import { untold } from './untold.js';

export const FAMILIES = [
  size,
  controlFlow,
  halstead,
  centrality,
  untold,
  surroundings,
  spread,
  failingTests,
  clues,
  patchSize,
  region,
  unseen,
  strength,
  fix,
  placement,
  testPatch,
  statement,
] as const;

const ALL: readonly Family[] = FAMILIES;

type Measure = keyof Family & `of${string}`;
type Measuring<M extends Measure, F = (typeof FAMILIES)[number]> = F extends { columns: infer C }
  ? M & keyof F extends never
    ? never
    : (columns: C) => void
  : never;
/** One type that holds the columns of all families that define one of the functions in `M`. */
type ColumnsOf<M extends Measure> =
  Measuring<M> extends (columns: infer C extends Columns) => void ? C : never;

const merged = <T>(parts: (object | undefined)[]): T => Object.assign({}, ...parts);

const columnsOf = <M extends Measure>(...measures: M[]): ColumnsOf<M> =>
  merged(ALL.map((family) => (measures.some((measure) => measure in family) ? family.columns : {})));

export const FUNCTION_FEATURES = columnsOf('ofFunction', 'ofGraph', 'ofRepo');
export const GRAPH_FEATURES = columnsOf('ofGraph');
export const PROBLEM_FEATURES = columnsOf('ofBug', 'ofProblem');
export const TASK_FEATURES = columnsOf('ofTask');

export type FunctionFeatures = Partial<RowOf<typeof FUNCTION_FEATURES>>;
export type FeatureValues = Record<string, number | boolean | string | null>;

export const measureFunction = (code: FunctionCode): FunctionFeatures =>
  merged(ALL.map((family) => family.ofFunction?.(code)));
export const measureBug = (bug: ConfirmedBug): FeatureValues =>
  merged(ALL.map((family) => family.ofBug?.(bug)));
export const measureProblem = (problem: StoredProblem): FeatureValues =>
  merged(ALL.map((family) => family.ofProblem?.(problem)));
export const measureTask = (task: ImportedTask): FeatureValues =>
  merged(ALL.map((family) => family.ofTask?.(task)));

export async function measureGraph(graph: NumberedGraph): Promise<FunctionFeatures[]> {
  const parts = await Promise.all(ALL.flatMap((family) => family.ofGraph?.(graph) ?? []));
  return Array.from({ length: graph.size }, (_, node) => merged(parts.map((rows) => rows[node])));
}

export function measureRepo(repo: OutlinedRepo): FunctionFeatures[] {
  const parts = ALL.flatMap((family) => (family.ofRepo ? [family.ofRepo(repo)] : []));
  return repo.functions.map((_, node) => merged(parts.map((rows) => rows[node])));
}

const inModels = (columns: Columns): string[] =>
  Object.keys(columns).filter((name) => !ALL.some(({ notInModels }) => notInModels?.includes(name)));

/** The features that a function has before any bug is put into it. */
export const CODE_METRICS = inModels(FUNCTION_FEATURES);
/** The features that describe the bug and not the function that contains it. */
export const BUG_METRICS = inModels({ ...PROBLEM_FEATURES, ...strength.columns, ...TASK_FEATURES });
/** What `calibrate` uses when the user names no features. The last three are categories, not numbers. */
export const MODEL_FEATURES = [...CODE_METRICS, ...BUG_METRICS, 'method', 'mutator', 'repo'];
