import { InputError } from '../../core/errors.js';
import { sqlString } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import { type CompareResult, type Comparison, compareIn } from '../../study/compare.js';
import { messagesOf } from '../../study/notices.js';
import { openStudy } from '../../study/open-study.js';
import { type RankResult, rankIn } from '../../study/ranking.js';
import { resolveName } from '../../study/solvers.js';
import type { Results, Study, StudyFilters } from '../../study/study.js';
import type { StageOptions } from '../stage.js';
import { withResults } from '../with-study.js';

export interface CompareOptions extends StageOptions, Comparison {}

export interface RankOptions extends StageOptions, Omit<StudyFilters, 'pooled'> {
  /** Two or more runs or agents. */
  names?: readonly string[] | undefined;
  /** Ranks every agent except oracle and noop. Give this in place of `names`. */
  all?: boolean | undefined;
}

/** Notices about errors and network access should cover only the sides that are compared. */
async function studyOf(
  results: Results,
  filters: StudyFilters,
  names: readonly string[] | undefined,
): Promise<Study> {
  const sides = names?.map((name) => `${resolveName(results.solvers.all, name).column} = ${sqlString(name)}`);
  const study = await openStudy(results, {
    ...filters,
    within: sides?.join(' OR ') ?? 'true',
    isAdjusted: true,
  });
  const reasons = messagesOf(study.notices.filter(({ kind }) => kind === 'adaptive' || kind === 'copies'));
  for (const [at, side] of reasons.length > 0 ? (sides ?? []).entries() : []) {
    if ((await rowsOf(results.index, `SELECT 1 FROM study WHERE ${side} LIMIT 1`)).length === 0)
      throw new InputError(`${JSON.stringify(names?.[at])} has no attempts to compare. ${reasons.join(' ')}`);
  }
  return study;
}

export function compare(options: CompareOptions): Promise<CompareResult> {
  return withResults(options, async (results) => {
    const study = await studyOf(results, options, [options.a, options.b]);
    const result = await compareIn(study, options);
    return { ...result, notices: [...study.notices, ...result.notices] };
  });
}

function checkedNames({ names = [], all }: RankOptions): readonly string[] | undefined {
  if (all && names.length > 0)
    throw new InputError('--all ranks every agent. Give names or --all, not both.');
  if (all) return undefined;
  if (!Array.isArray(names) || names.length < 2)
    throw new InputError('Name at least two runs or agents to compare, or rank every agent with --all.');
  const twice = names.find((name, at) => names.indexOf(name) !== at);
  if (twice !== undefined)
    throw new InputError(`${JSON.stringify(twice)} is named twice. Name each run or agent once.`);
  return names;
}

export async function rank(options: RankOptions): Promise<RankResult> {
  const names = checkedNames(options);
  return withResults(options, async (results) => {
    const study = await studyOf(results, options, names);
    const result = await rankIn(study, names);
    return { ...result, notices: [...study.notices, ...result.notices] };
  });
}
