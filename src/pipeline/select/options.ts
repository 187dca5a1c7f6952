// The flags of `select`, checked, with their defaults.
import { checkWhole } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { counted } from '../../core/wording.js';
import type { Params } from '../../db/user-query.js';
import type { StageOptions } from '../stage.js';
import { type Binning, checkBinning } from './bins.js';
import type { Exclusion } from './exclusion.js';
import type { NewSet } from './sets.js';
import type { Sampling } from './strata.js';
import type { TargetOptions } from './target-rate.js';

export interface SelectOptions extends StageOptions {
  /** The new set's name. */
  set: string;
  /**
   * SQL, a file or a name from queries/. It must return `function_id` or `problem_id`. With both, `problem_id` is used.
   */
  sql: string;
  params?: Params | undefined;
  /** Columns of the query, or else of the view. Numbers and dates get quantile bins, and text a bin for each value. */
  stratify?: string[] | undefined;
  /** A number of quantile bins (default 5), or a list with a number or an array of edges for each column. */
  bins?: number | (number | number[])[] | undefined;
  /** The most to take from each cell. Default: all. */
  perBin?: number | undefined;
  maxPerRepo?: number | undefined;
  /** Sets whose functions to leave out, or their problems where both sets hold problems. */
  exclude?: string[] | undefined;
  /** Sets whose whole repositories to leave out. */
  excludeRepos?: string[] | undefined;
  /**
   * Makes `SET-train` and `SET-test`, which share no repository. This fraction of the selected rows goes to `SET-test`, as
   * nearly as whole repositories allow. `perBin` and `count` apply to the two sets together.
   */
  split?: number | undefined;
  /** With `for`: sample so that the latest calibration predicts this solve rate, from 0 to 1. */
  targetSolveRate?: number | undefined;
  /** The run or agent whose solve rate is meant. */
  for?: string | undefined;
  /** How many to select at random. Default: all, or 100 with `targetSolveRate`. */
  count?: number | undefined;
  /** Default 0. */
  seed?: number | undefined;
}

function binsOf({ bins = 5 }: SelectOptions, columns: number): Binning[] {
  const given = (Array.isArray(bins) ? bins : [bins]).map(checkBinning);
  if (given.length === 1) return Array.from({ length: columns }, () => given[0] as Binning);
  if (given.length === columns) return given;
  throw new InputError(
    `--bins is given ${counted(given.length, 'time')} for ${counted(columns, 'column')}. Give it once, or once for each column.`,
  );
}

export function samplingOf(options: SelectOptions): Sampling {
  const stratify = (options.stratify ?? []).map((column) => column.trim().toLowerCase());
  const twice = stratify.find((column, at) => stratify.indexOf(column) < at);
  if (twice !== undefined) throw new InputError(`--stratify names ${twice} twice. Name it once.`);
  if (stratify.length === 0 && (options.bins ?? options.perBin) !== undefined) {
    throw new InputError(
      '--bins and --per-bin need a column to bin. Add --stratify, such as --stratify difficulty, or use --count for a plain random sample.',
    );
  }
  if (options.split !== undefined && !(options.split > 0 && options.split < 1))
    throw new InputError(
      `--split is the fraction of rows for the test set. It must be between 0 and 1, such as 0.2, not ${options.split}.`,
    );
  return {
    stratify,
    bins: binsOf(options, stratify.length),
    perBin: checkWhole(options.perBin, '--per-bin'),
    count: checkWhole(options.count, '--count') ?? (options.targetSolveRate === undefined ? undefined : 100),
    maxPerRepo: checkWhole(options.maxPerRepo, '--max-per-repo'),
    seed: checkWhole(options.seed, '--seed', 0) ?? 0,
  };
}

export function apartOf({ exclude = [], excludeRepos = [] }: SelectOptions): Exclusion[] {
  return [
    ...exclude.map((set): Exclusion => ({ set, by: 'function' })),
    ...excludeRepos.map((set): Exclusion => ({ set, by: 'repo' })),
  ];
}

/** The flags as they are stored. JSON has no infinity, so edges are text. */
export function provenanceOf(
  options: SelectOptions,
  { stratify, bins, perBin, count, maxPerRepo }: Sampling,
): NewSet['selection'] {
  const { params = {}, exclude, excludeRepos, split } = options;
  const written = bins.map((binning) =>
    Array.isArray(binning) ? binning.join().replaceAll('Infinity', 'inf') : binning,
  );
  return {
    params,
    stratify,
    bins: new Set(written).size > 1 ? written : (written[0] ?? null),
    per_bin: perBin ?? null,
    max_per_repo: maxPerRepo ?? null,
    ...(count !== undefined && { count }),
    ...(exclude?.length && { exclude }),
    ...(excludeRepos?.length && { exclude_repos: excludeRepos }),
    ...(split !== undefined && { split }),
  };
}

/** Undefined where no solve rate is asked for. */
export function aimOf(options: SelectOptions): TargetOptions | undefined {
  const { targetSolveRate, for: agent, stratify } = options;
  if ((targetSolveRate ?? agent) === undefined) return undefined;
  if (targetSolveRate === undefined || agent === undefined)
    throw new InputError('--target-solve-rate and --for go together. Try: --target-solve-rate 0.3 --for RUN');
  if (stratify?.length)
    throw new InputError('--target-solve-rate and --stratify are two ways to sample. Give one of them.');
  return { ...options, targetSolveRate, for: agent };
}
