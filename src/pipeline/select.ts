import { checkName, checkWhole } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { canonicalJson, compareText } from '../core/ids.js';
import { RECORD_SCHEMAS, type RecordBody } from '../core/records.js';
import type { Value } from '../core/table.js';
import { withIndex } from '../db/read.js';
import type { Params } from '../db/user-query.js';
import { namedRepos } from '../repos/catalog.js';
import { withLock } from '../store/lock.js';
import { findRecord, publish } from '../store/records.js';
import { analyzeMissing } from './analyze.js';
import { queryText } from './query-text.js';
import { resolveSelection, type Selected } from './selection.js';
import { setId } from './sets.js';
import { notify, runStage, type Stage, type StageOptions } from './stage.js';
import { type Cell, type Sampling, sample } from './strata.js';

export interface SelectOptions extends StageOptions {
  /** The new set's name. */
  set: string;
  /** SQL, a file or a name from queries/. It returns `function_id`, or `problem_id`, which wins where it returns both. */
  sql: string;
  params?: Params | undefined;
  /** One or two columns, of the query or else of the view. Numbers get quantile bins, and text a bin for each value. */
  stratify?: string[] | undefined;
  /** Bins for each numeric column. Default 5. */
  bins?: number | undefined;
  /** The most to take from each cell. Default: all. */
  perBin?: number | undefined;
  maxPerRepo?: number | undefined;
  /** Default 0. */
  seed?: number | undefined;
}

export interface SelectResult {
  set: string;
  holds: 'functions' | 'problems';
  members: number;
  repos: number;
  /** False where this very set was already stored. */
  is_new: boolean;
  cells: Cell[];
}

function samplingOf(options: SelectOptions): Sampling {
  const stratify = (options.stratify ?? []).map((column) => column.trim().toLowerCase());
  if (stratify.length > 2)
    throw new InputError(`--stratify takes one or two columns, not ${stratify.length}.`);
  if (stratify.length === 0 && (options.bins ?? options.perBin) !== undefined) {
    throw new InputError(
      '--bins and --per-bin need a column to bin. Add --stratify, such as --stratify difficulty.',
    );
  }
  return {
    stratify,
    bins: checkWhole(options.bins, '--bins') ?? 5,
    perBin: checkWhole(options.perBin, '--per-bin'),
    maxPerRepo: checkWhole(options.maxPerRepo, '--max-per-repo'),
    seed: checkWhole(options.seed, '--seed', 0) ?? 0,
  };
}

function valueIn({ returned, stored }: Selected, column: string): Value {
  const row = [returned, stored].find((candidate) => Object.hasOwn(candidate, column));
  if (row) return row[column] ?? null;
  throw new InputError(
    `There is no column "${column}" to stratify on. Return it from the query, or see "breakpoint sql schema".`,
  );
}

/** Returns false where the same set is stored already, which makes a script safe to run again. */
function freeze(stage: Stage, set: RecordBody<'set'>): Promise<boolean> {
  const identity = ({ sql, seed, selection, members }: RecordBody<'set'>): string =>
    canonicalJson([
      sql,
      seed,
      selection,
      members.map((member) => [member.function_id, member.problem_id, member.repo_id]),
    ]);
  return withLock(stage.workspace, 'names', () => {
    const existing = findRecord(stage.workspace, 'set', setId(set.name));
    if (existing && identity(existing) !== identity(set)) {
      throw new InputError(
        `The set "${set.name}" already exists, with another query or other members. Sets are frozen: choose another name.`,
      );
    }
    publish(stage.workspace, 'set', setId(set.name), set);
    return !existing;
  });
}

export function select(options: SelectOptions): Promise<SelectResult> {
  return runStage(options, async (stage) => {
    const name = checkName(options.set, 'set');
    const sampling = samplingOf(options);
    const [sql, params] = [queryText(options.sql), options.params ?? {}];
    for (const { repo, message } of await analyzeMissing(stage, namedRepos(stage.workspace))) {
      notify(stage, `${repo} could not be analysed, so none of its functions can be selected. ${message}`);
    }
    const { holds, rows } = await withIndex(stage.workspace, (index) =>
      resolveSelection(index, sql, params, ['problems', 'functions']),
    );
    const units = rows.map((row) => ({
      id: row.id,
      repo: row.stored.repo,
      values: sampling.stratify.map((column) => valueIn(row, column)),
    }));
    const { chosen, cells } = sample(units, sampling);
    const kept = rows.filter(({ id }) => chosen.has(id)).sort((a, b) => compareText(a.id, b.id));
    const memberSchema = RECORD_SCHEMAS.set.shape.members.element;
    const { stratify, bins, perBin = null, maxPerRepo = null, seed } = sampling;
    const isNew = await freeze(stage, {
      name,
      holds,
      sql,
      seed,
      selection: {
        params,
        stratify,
        bins: stratify.length ? bins : null,
        per_bin: perBin,
        max_per_repo: maxPerRepo,
      },
      created_at: new Date().toISOString(),
      members: kept.map(({ id, stored }) => memberSchema.parse({ ...stored, stratum: chosen.get(id) })),
    });
    return {
      set: name,
      holds,
      members: kept.length,
      repos: new Set(kept.map(({ stored }) => stored.repo)).size,
      is_new: isNew,
      cells,
    };
  });
}
