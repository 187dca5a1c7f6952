import { checkName } from '../../core/checks.js';
import { sum } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { compareText } from '../../core/hash.js';
import { counted } from '../../core/wording.js';
import { withIndex } from '../../db/read.js';
import { namedRepos } from '../../repos/catalog.js';
import { type Cell, memberSchema, type SetMember } from '../../schema/set.js';
import { type Detectable, detectable } from '../../stats/power.js';
import type { Notice } from '../../study/notices.js';
import { analyzeMissing } from '../analyze/analyze.js';
import { queryText } from '../sql/query-text.js';
import { notify, runStage, type Stage } from '../stage.js';
import { withoutExcluded } from './exclusion.js';
import { type FrozenColumn, frozenColumns } from './frozen-columns.js';
import { type Inherited, inheritedBy } from './inherited.js';
import { aimOf, apartOf, provenanceOf, type SelectOptions, samplingOf } from './options.js';
import { resolveSelection, type SelectedRows, valueIn } from './selection.js';
import { freeze, type NewSet } from './sets.js';
import { sidesOf, splitNotice } from './split.js';
import {
  axesOf,
  limitsOf,
  type Placement,
  type Sampling,
  type SamplingUnit,
  sample,
  stratumOf,
} from './strata.js';
import type { RateTarget } from './target-rate.js';

export type { SelectOptions };

export interface SelectResult {
  set: string;
  holds: 'functions' | 'problems';
  members: number;
  repos: number;
  /** False if an identical set was already stored. */
  is_new: boolean;
  cells: Cell[];
  /** The smallest effects that a study with one attempt at each member can detect. */
  detectable: Detectable;
  notices?: Notice[];
  /** With `targetSolveRate`: what the calibration predicts. */
  target?: RateTarget;
  /** With `split`, the fields above describe the training set, and this the test set. */
  test?: SelectResult;
}

async function rowsFor(
  stage: Stage,
  sql: string,
  options: SelectOptions,
  { stratify }: Sampling,
): Promise<
  Awaited<ReturnType<typeof resolveSelection>> & { frozen: FrozenColumn[]; inherited: Map<string, Inherited> }
> {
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
    const frozen = await frozenColumns(index, { ...found, rows }, sql, stratify);
    const inherited = await inheritedBy(index, found.holds === 'problems' ? rows : [], sql, options.params);
    return { ...found, rows, frozen, inherited };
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

function checkCount({ count, maxPerRepo, perBin }: Sampling, members: number, options: SelectOptions): void {
  if (count === undefined || members >= count) return;
  const limits = [maxPerRepo && '--max-per-repo', perBin && '--per-bin', options.split && '--split'].filter(
    Boolean,
  );
  throw new InputError(
    `The query gives only ${counted(members, 'row')}${limits.length ? ` under ${limits.join(' and ')}` : ''}, and --count asks for ${count}. Widen the query, or lower --count.`,
  );
}

export function select(options: SelectOptions): Promise<SelectResult> {
  return runStage(options, async (stage) => {
    const name = checkName(options.set, 'set');
    const [sampling, aim, sql] = [samplingOf(options), aimOf(options), queryText(options.sql)];
    const { holds, rows, frozen, inherited } = await rowsFor(stage, sql, options, sampling);
    const units = unitsInGrid(stage, rows, sampling);
    // Both sides of a split get the same bins, so that their cells can be compared.
    const axes = axesOf(units, sampling);
    const stored = new Map(rows.map((row) => [row.id, row.stored]));
    // A sample for a target solve rate is not random within cells, so it has no weights.
    const membersOf = (placed: [string, Placement][]): SetMember[] =>
      placed.map(([id, place]) => ({
        ...memberSchema.parse({ ...stored.get(id), ...place, ...(aim && { weight: null }) }),
        ...inherited.get(id),
        ...(options.split !== undefined && { split: undefined }),
      }));
    const whole = { name, pool: units, limits: limitsOf(sampling, axes) };
    const sides = options.split === undefined ? [whole] : sidesOf(whole, axes, options.split, sampling.seed);
    const sets: NewSet[] = [];
    const results: Omit<SelectResult, 'is_new'>[] = [];
    for (const { name: set, pool, limits } of sides) {
      const ids = pool.map(({ id }) => id);
      const aimed =
        aim &&
        (await (await import('./target-rate.js')).sampleToTarget({ holds, ids, count: limits.total }, aim));
      // A set with a target solve rate has no reserve, because a refill would change its predicted rate.
      const wanted = new Set(aimed?.ids);
      const { chosen, passedOver, cells } = sample(
        aimed ? pool.filter(({ id }) => wanted.has(id)) : pool,
        sampling,
        axes,
        limits,
      );
      const grid = cells.map(({ stratum, bins }) => ({ stratum, bins }));
      const usable = [...chosen.keys(), ...(holds === 'functions' ? passedOver.keys() : [])];
      sets.push({
        name: set,
        holds,
        sql,
        seed: sampling.seed,
        selection: { ...provenanceOf(options, sampling), ...aimed?.target },
        members: membersOf([...chosen].sort(([a], [b]) => compareText(a, b))),
        cells,
        frozen: frozen.map(({ values, ...column }) => ({
          ...column,
          values: new Map(usable.map((id) => [id, values.get(id) ?? null])),
        })),
        apart_from: apartOf(options),
        refill:
          holds === 'functions'
            ? { cells: grid, reserve: membersOf([...passedOver]), max_per_repo: sampling.maxPerRepo ?? null }
            : undefined,
      });
      const repos = new Set([...chosen.keys()].map((id) => stored.get(id)?.repo)).size;
      const members = chosen.size;
      results.push({
        set,
        holds,
        members,
        repos,
        cells,
        detectable: detectable(members),
        ...(aimed && { target: aimed.target }),
      });
    }
    const sizes = results.map(({ members }) => members);
    checkCount(sampling, sum(sizes), options);
    const notices = [
      ...frozen.flatMap(({ notice }) => notice ?? []),
      ...splitNotice(sides, sizes, options.split),
    ];
    const is_new = await freeze(stage.workspace, sets);
    for (const { message } of notices) notify(stage, message);
    const [first, test] = results.map((result) => ({ ...result, is_new }));
    return { ...(first as SelectResult), ...(test && { test }), notices };
  });
}
