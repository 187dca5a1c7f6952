import { sqlString } from '../../db/connection.js';
import { type CompareResult, type Comparison, compareIn } from '../../study/compare.js';
import { openStudy } from '../../study/open-study.js';
import { resolveName } from '../../study/solvers.js';
import type { StageOptions } from '../stage.js';
import { withResults } from '../with-study.js';

export interface CompareOptions extends StageOptions, Comparison {}

export function compare(options: CompareOptions): Promise<CompareResult> {
  return withResults(options, async (results) => {
    // Notices about errors and network access should cover only the two sides that are compared.
    const sides = [options.a, options.b].map(
      (name) => `${resolveName(results.solvers.all, name).column} = ${sqlString(name)}`,
    );
    const study = await openStudy(results, { ...options, within: sides.join(' OR '), isAdjusted: true });
    const result = await compareIn(study, options);
    return { ...result, notices: [...study.notices, ...result.notices] };
  });
}
