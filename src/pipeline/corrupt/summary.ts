// What `corrupt` returns.
import { groupBy, sum, tally } from '../../core/collections.js';
import { readRows } from '../../db/read.js';
import type { DatasetEntry } from '../../schema/dataset.js';
import type { Stored } from '../../schema/subjects.js';
import { readRecord } from '../../store/records.js';
import type { RepoFailure, Stage } from '../stage.js';
import type { Dataset } from './datasets.js';
import type { StrengthSummary } from './test-strength.js';

interface Counts {
  /** The functions that were tried, refills included. With several sizes, a function counts once for each size. */
  functions: number;
  refills: number;
  problems: number;
  /** How many functions gave no problem, by reason. */
  rejected: Record<string, number>;
}

/** The problems of one size. */
export interface SizeSummary extends Counts {
  /** The value of --lines or --scope. The other one is null. */
  lines: number | null;
  scope: string | null;
  /** The smallest and the largest `removed_lines`. Null if there is no problem. */
  least_lines: number | null;
  most_lines: number | null;
}

/** Numbers of tests, added up over the problems. Each case of a parametrized test counts. */
interface HeldOutCounts {
  /** Hidden and graded. */
  tests: number;
  /** Unfair, so shown and graded. */
  shown_instead: number;
  /** Unfair, so hidden and not graded. */
  left_out: number;
}

export interface CorruptResult extends Counts {
  set: string;
  method: string;
  /** Null for regions, in which the number varies. */
  n_corruptions: number | null;
  min_failing: number;
  /** All problems in the set, including those made with other methods or other values of --multi. */
  problems_in_set: number;
  /** The final grid. `selected` is the number of functions that `select` chose for the cell, times the number of sizes. */
  cells: { stratum: string | null; bins: string[]; selected: number; tried: number; problems: number }[];
  /** For regions: one row for each size, from the smallest. */
  sizes?: SizeSummary[];
  /** With --hold-out: what became of the tests that were chosen to be held out. */
  held_out?: HeldOutCounts;
  /**
   * For `llm`: the cost in US dollars of all tries for this result, earlier tries included. Null if a price is unknown.
   */
  cost?: number | null;
  /** For `llm`: the latest cause of a `model_error`. */
  last_error?: string | null;
  /** With `testStrength`. If the command only measured, `method` is `none` and it reports no functions or problems. */
  test_strength?: StrengthSummary;
  failures: RepoFailure[];
}

function countsOf(entries: DatasetEntry[]): Counts {
  const rejections = entries.flatMap((entry) => entry.rejection ?? []);
  return {
    functions: entries.length,
    refills: entries.filter((entry) => entry.is_refill).length,
    problems: entries.length - rejections.length,
    rejected: tally(rejections),
  };
}

/** Undefined if none of the problems was checked for fairness. */
function heldOutCountsOf({ workspace }: Stage, datasets: Dataset[]): HeldOutCounts | undefined {
  const ids = datasets.flatMap(({ entries }) => entries.flatMap((entry) => entry.problem_id ?? []));
  const checked = datasets.some(({ settings }) => settings.hold_out)
    ? ids.map((id) => readRecord(workspace, 'candidate', id)).filter(({ unfair }) => unfair)
    : [];
  if (checked.length === 0) return undefined;
  const unfair = checked.flatMap((problem) => problem.unfair ?? []);
  const shown_instead = unfair.filter(({ is_graded }) => is_graded).length;
  return {
    tests: sum(checked.map(({ held_out }) => held_out.length)),
    shown_instead,
    left_out: unfair.length - shown_instead,
  };
}

export async function sizeSummaryOf(
  { workspace }: Stage,
  { settings, entries }: Dataset,
): Promise<SizeSummary> {
  const [range] = await readRows<Pick<SizeSummary, 'least_lines' | 'most_lines'>>(
    workspace,
    `SELECT min(removed_lines) AS least_lines, max(removed_lines) AS most_lines FROM stored.candidates
     WHERE id IN (SELECT unnest(from_json($ids, '["VARCHAR"]')))`,
    { ids: JSON.stringify(entries.flatMap((entry) => entry.problem_id ?? [])) },
  );
  return {
    lines: (settings.lines as number | undefined) ?? null,
    scope: (settings.scope as string | undefined) ?? null,
    ...countsOf(entries),
    least_lines: range?.least_lines ?? null,
    most_lines: range?.most_lines ?? null,
  };
}

export async function summaryOf(
  stage: Stage,
  set: Stored<'set'>,
  datasets: Dataset[],
  failures: RepoFailure[],
): Promise<CorruptResult> {
  const { method = 'none', n_corruptions = null, min_failing = 0, relation } = datasets[0] ?? {};
  const entries = datasets.flatMap((dataset) => dataset.entries);
  const selected = groupBy(set.members, (member) => member.stratum);
  const tried = groupBy(entries, (entry) => entry.stratum);
  const [total] = await readRows<{ problems: number }>(
    stage.workspace,
    'SELECT problems FROM sets WHERE set_name = $set',
    { set: set.name },
  );
  const held_out = heldOutCountsOf(stage, datasets);
  return {
    set: set.name,
    method,
    n_corruptions,
    min_failing,
    ...countsOf(entries),
    problems_in_set: total?.problems ?? 0,
    cells: ((datasets[0] && set.refill?.cells) ?? []).map((cell) => ({
      ...cell,
      selected: datasets.length * (selected.get(cell.stratum)?.length ?? 0),
      tried: tried.get(cell.stratum)?.length ?? 0,
      problems: tried.get(cell.stratum)?.filter((entry) => entry.rejection === null).length ?? 0,
    })),
    ...(relation === 'region' && {
      sizes: await Promise.all(datasets.map((one) => sizeSummaryOf(stage, one))),
    }),
    ...(held_out && { held_out }),
    failures,
  };
}
