// Rates by group. DuckDB sums attempts into cells, problems and repositories, and the intervals come from those sums.
import { groupBy, sum } from '../core/collections.js';
import { toJson } from '../core/json.js';
import type { Value } from '../core/table.js';
import { rowsOf } from '../db/read.js';
import { type CellSums, estimateRate, type Rate, type RepoSums } from '../stats/rate.js';
import type { Study } from './study.js';
import { DESIGN } from './weights.js';

export interface Counts {
  attempts: number;
  graded: number;
  errors: number;
  /** The number of problems on which a verdict changed between test runs. */
  flaky: number;
  /** Attempts in the denominator, after the policies for errors and flaky problems. */
  counted: number;
  solved: number;
  /** The number of solved attempts that have a flag. Null for imported attempts, because we did not grade them. */
  flagged: number | null;
}

/** `cells` is the number of pairs of solver and problem that had a value. */
export type GroupRate = Rate & { cells: number };

export interface RateGroup {
  /** One for each expression of `by`. */
  keys: Value[];
  counts: Counts;
  /** One for each measure. */
  rates: [GroupRate, ...GroupRate[]];
}

export interface RateQuery {
  by: readonly string[];
  /**
   * SQL aggregates over one solver's attempts at one problem. Each gives 0 to 1, or NULL. Default: the mean outcome.
   */
  measures?: readonly string[];
  where?: string;
  checks?: boolean;
}

const COUNTS = {
  attempts: 'count(*)',
  graded: "count(*) FILTER (status = 'graded')",
  errors: "count(*) FILTER (status = 'error')",
  counted: 'count(y)',
  solved: 'count(*) FILTER (y = 1)',
  flagged:
    'sum(CASE WHEN NOT is_imported THEN (safety_flags IS NOT NULL AND y IS NOT DISTINCT FROM 1)::INT END)',
};

/** The sums of one repository or, in a weighted study, of one cell of the set. */
type SumsRow = Counts & {
  repo: string | null;
  is_cell: boolean;
  drawn: number;
  sums: (Omit<RepoSums, 'repo'> & { cells: number })[];
};

export async function ratesBy(study: Study, query: RateQuery): Promise<RateGroup[]> {
  const { by, measures = ['avg(y)'], where = 'true', checks = false } = query;
  const list = <T>(items: readonly T[], part: (item: T, at: number) => string): string =>
    items.map((item, at) => `${part(item, at)}, `).join('');
  const keys = list(by, (_, at) => `g${at}`);
  const totals = list(Object.keys(COUNTS), (name) => `sum(${name})::DOUBLE AS ${name}`);
  const attempts = study.attempts({ per: by, checks, isListed: true });
  const design = study.isWeighted
    ? {
        from: `${attempts} JOIN ${DESIGN} USING (run, set_name, problem_id)`,
        columns: 'avg("#weight") AS weight, min("#cell") AS cell, min("#drawn") AS drawn',
      }
    : { from: attempts, columns: '1 AS weight, 0 AS cell, 0 AS drawn' };
  const rows = await rowsOf<SumsRow & Record<string, Value>>(
    study.index,
    `WITH cells AS (
       SELECT ${list(by, (sql, at) => `${sql} AS g${at}`)} problem_id, min(repo) AS repo, bool_or(is_flaky) AS flaky,
         ${list(Object.entries(COUNTS), ([name, sql]) => `${sql} AS ${name}`)} ${list(measures, (sql, at) => `${sql} AS m${at}`)} ${design.columns}
       FROM ${design.from} WHERE ${where} GROUP BY ${list(by, (_, at) => String(at + 1))} problem_id, solver
     ), problems AS (
       SELECT ${keys} min(repo) AS repo, bool_or(flaky) AS flaky, ${totals} min(cell) AS cell, min(drawn) AS drawn,
         ${list(measures, (_, at) => `count(m${at}) AS n${at}, coalesce(sum(weight) FILTER (m${at} IS NOT NULL), 0)::DOUBLE AS w${at}, coalesce(sum(weight * m${at}), 0)::DOUBLE AS t${at}`)}
       FROM cells GROUP BY ${keys} problem_id
     )
     SELECT ${keys} repo, grouping(repo) = 1 AS is_cell, min(drawn) AS drawn, count(*) FILTER (flaky) AS flaky, ${totals} [${list(
       measures,
       (
         _,
         at,
       ) => `{cells: sum(n${at})::DOUBLE, problems: count(*) FILTER (w${at} > 0), w: sum(w${at}), t: sum(t${at}),
         ww: sum(w${at} * w${at}), wt: sum(w${at} * t${at}), tt: sum(t${at} * t${at})}`,
     )}] AS sums
     FROM problems GROUP BY ${keys} ${study.isWeighted ? 'GROUPING SETS ((repo), (cell))' : 'repo'} ORDER BY ${keys} is_cell, repo${study.isWeighted ? ', cell' : ''}`,
  );
  const keysOf = (row: Record<string, Value>): Value[] => by.map((_, at) => row[`g${at}`] ?? null);
  const groups = groupBy(rows, (row) => toJson(keysOf(row)));
  return [...groups.values()].map((all) => {
    const [repos, cells] = [all.filter((row) => !row.is_cell), all.filter((row) => row.is_cell)];
    const total = (name: keyof Counts): number => sum(repos.map((repo) => repo[name] ?? 0));
    const names = ['attempts', 'graded', 'errors', 'flaky', 'counted', 'solved', 'flagged'] as const;
    return {
      keys: keysOf(repos[0] ?? {}),
      counts: Object.fromEntries(
        names.map((name) => [name, repos.some((repo) => repo[name] !== null) ? total(name) : null]),
      ) as unknown as Counts,
      rates: measures.map((_, at) => {
        const sums = repos.map((row) => ({ repo: row.repo, ...row.sums[at] }) as RepoSums);
        const strata = study.isWeighted
          ? cells.map((row) => ({ drawn: row.drawn, ...row.sums[at] }) as CellSums)
          : undefined;
        return {
          ...estimateRate(sums, total('counted'), strata),
          cells: sum(repos.map((row) => row.sums[at]?.cells ?? 0)),
        };
      }) as RateGroup['rates'],
    };
  });
}

/** SQL for a rate. If there are errors, adds the rates if all excluded errors had failed, and if all had succeeded. */
export const withBounds = ({ hasErrors, isWeighted }: Study): string[] =>
  hasErrors && !isWeighted ? ['avg(y)', 'avg(if(is_lost, 0, y))', 'avg(if(is_lost, 1, y))'] : ['avg(y)'];

/** Null if no error was left out of the group. */
export type Bounds = Record<'lowest' | 'highest', number | null>;

export function boundsOf({ rates }: RateGroup): Bounds {
  const [, lowest = null, highest = null] = rates.map(({ rate }) => rate);
  return lowest === highest ? { lowest: null, highest: null } : { lowest, highest };
}
