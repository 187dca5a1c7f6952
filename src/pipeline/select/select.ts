import { checkName } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { compareText } from '../../core/hash.js';
import type { Value } from '../../core/table.js';
import { counted } from '../../core/wording.js';
import { withIndex } from '../../db/read.js';
import { namedRepos } from '../../repos/catalog.js';
import { type Member, memberSchema } from '../../schema/set.js';
import { analyzeMissing } from '../analyze/analyze.js';
import { queryText } from '../sql/query-text.js';
import { notify, runStage, type Stage } from '../stage.js';
import { withoutExcluded } from './exclusion.js';
import { aimOf, apartOf, provenanceOf, type SelectOptions, samplingOf } from './options.js';
import { resolveSelection, type SelectedRows } from './selection.js';
import { freeze, type NewSet } from './sets.js';
import { testRepos } from './split.js';
import { axesOf, type Sampling, type SamplingUnit, type Stratum, sample, stratumOf } from './strata.js';
import type { RateTarget } from './target-rate.js';

export type { SelectOptions };

export interface SelectResult {
  set: string;
  holds: 'functions' | 'problems';
  members: number;
  repos: number;
  /** False if an identical set was already stored. */
  is_new: boolean;
  cells: Stratum[];
  /** With `targetSolveRate`: what the calibration predicts. */
  target?: RateTarget;
  /** With `split`, the fields above describe the training set, and this the test set. */
  test?: SelectResult;
}

function valueIn({ id, returned, stored }: SelectedRows, column: string): Value {
  const rows = Object.hasOwn(returned[0] ?? {}, column) ? returned : [stored];
  const [value, ...others] = rows.map((row) =>
    Object.hasOwn(row, column) ? (row[column] ?? null) : undefined,
  );
  if (value === undefined) {
    throw new InputError(
      `There is no column "${column}" to stratify on. Return it from the query, or see "breakpoint sql schema".`,
    );
  }
  if (others.some((other) => JSON.stringify(other) !== JSON.stringify(value))) {
    throw new InputError(
      `The query returns ${id} with several values of ${column}, so it cannot be put in a single bin. Aggregate the values with GROUP BY.`,
    );
  }
  return value;
}

async function rowsFor(
  stage: Stage,
  sql: string,
  options: SelectOptions,
): ReturnType<typeof resolveSelection> {
  for (const { repo, message } of await analyzeMissing(stage, namedRepos(stage.workspace))) {
    notify(stage, `${repo} could not be analysed, so none of its functions can be selected. ${message}`);
  }
  return withIndex(stage.workspace, async (index) => {
    const found = await resolveSelection(index, sql, options.params ?? {}, ['problems', 'functions']);
    const rows = await withoutExcluded(stage.workspace, index, found, apartOf(options));
    if (rows.length === 0)
      throw new InputError(
        `The query returned ${counted(found.rows.length, 'row')}, but the excluded sets leave none of them. Widen the query.`,
      );
    return { ...found, rows };
  });
}

function unitsInGrid(stage: Stage, rows: SelectedRows[], sampling: Sampling): SamplingUnit[] {
  const all = rows.map(
    (row): SamplingUnit => ({
      id: row.id,
      repo: row.stored.repo,
      values: sampling.stratify.map((column) => valueIn(row, column)),
    }),
  );
  const axes = axesOf(all, sampling);
  const units = all.filter((unit) => stratumOf(unit, axes) !== undefined);
  if (units.length === 0)
    throw new InputError(
      'No row has a value between the edges of --bins. Use a wider range. You can use inf and -inf as edges.',
    );
  if (units.length < all.length)
    notify(
      stage,
      `The selection leaves out ${counted(all.length - units.length, 'row')} outside the edges of --bins.`,
    );
  return units;
}

/** The sets to make, each with the rows that it draws from. */
function sidesOf(
  name: string,
  units: SamplingUnit[],
  split: number | undefined,
  seed: number,
): [string, SamplingUnit[]][] {
  if (split === undefined) return [[name, units]];
  const test = testRepos(units, split, seed);
  return [
    [checkName(`${name}-train`, 'set'), units.filter(({ repo }) => !test.has(repo))],
    [`${name}-test`, units.filter(({ repo }) => test.has(repo))],
  ];
}

export function select(options: SelectOptions): Promise<SelectResult> {
  return runStage(options, async (stage) => {
    const name = checkName(options.set, 'set');
    const [sampling, aim, sql] = [samplingOf(options), aimOf(options), queryText(options.sql)];
    const { holds, rows } = await rowsFor(stage, sql, options);
    const units = unitsInGrid(stage, rows, sampling);
    // Both sides of a split get the same bins, so that their cells can be compared.
    const axes = axesOf(units, sampling);
    const stored = new Map(rows.map((row) => [row.id, row.stored]));
    const membersOf = (strata: [string, string | null][]): Member[] =>
      strata.map(([id, stratum]) => memberSchema.parse({ ...stored.get(id), stratum }));
    const sets: NewSet[] = [];
    const results: Omit<SelectResult, 'is_new'>[] = [];
    for (const [set, pool] of sidesOf(name, units, options.split, sampling.seed)) {
      const aimed =
        aim &&
        (await (
          await import('./target-rate.js')
        ).sampleToTarget({ holds, ids: pool.map(({ id }) => id) }, aim));
      // A set with a target solve rate has no reserve, because a refill would change its predicted rate.
      const wanted = new Set(aimed?.ids);
      const { chosen, passedOver, cells } = sample(
        aimed ? pool.filter(({ id }) => wanted.has(id)) : pool,
        sampling,
        axes,
      );
      const grid = cells.map(({ stratum, bins }) => ({ stratum, bins }));
      sets.push({
        name: set,
        holds,
        sql,
        seed: sampling.seed,
        selection: { ...provenanceOf(options, sampling), ...aimed?.target },
        members: membersOf([...chosen].sort(([a], [b]) => compareText(a, b))),
        apart_from: apartOf(options),
        refill:
          holds === 'functions'
            ? { cells: grid, reserve: membersOf([...passedOver]), max_per_repo: sampling.maxPerRepo ?? null }
            : undefined,
      });
      const repos = new Set([...chosen.keys()].map((id) => stored.get(id)?.repo)).size;
      results.push({
        set,
        holds,
        members: chosen.size,
        repos,
        cells,
        ...(aimed && { target: aimed.target }),
      });
    }
    const is_new = await freeze(stage.workspace, sets);
    const [first, test] = results.map((result) => ({ ...result, is_new }));
    return { ...(first as SelectResult), ...(test && { test }) };
  });
}
