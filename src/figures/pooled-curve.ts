// One curve for all agents together. Each agent counts equally on each problem, however many samples it has.
import { groupBy, sum } from '../core/collections.js';
import { rowsOf } from '../db/read.js';
import type { Reason } from '../stats/reason.js';
import type { CurveSamples } from '../study/curves.js';
import { clustersOf, numberProblems } from '../study/responses.js';
import type { Study } from '../study/study.js';

export async function pooledSamples(study: Study, all: CurveSamples): Promise<CurveSamples | Reason> {
  if (!study.isEven && !study.isPooled) return { reason: 'the agents cover different problems' };
  if (all.series !== 'solver_series') return { reason: 'the methods cover different numbers of corruptions' };
  const checks = await rowsOf<{ name: string }>(
    study.index,
    'SELECT DISTINCT solver_series AS name FROM study WHERE is_check',
  );
  const samples = all.samples.filter(({ solver }) => !checks.some(({ name }) => name === solver));
  if (samples.filter(({ problems }) => problems > 0).length < 2)
    return { reason: 'there are fewer than two agents' };
  const cells = samples.flatMap(({ data, values }) =>
    Array.from(values, (value, row) => ({
      value,
      x: data.x[row] as number,
      problem: data.problem[row] as number,
      rate: (data.successes[row] as number) / (data.trials[row] as number),
    })),
  );
  type Cell = (typeof cells)[number];
  const rows = [...groupBy(cells, ({ problem, x }) => `${problem} ${x}`).values()] as [Cell, ...Cell[]][];
  const column = (of: (row: (typeof rows)[number]) => number): Float64Array => Float64Array.from(rows, of);
  const problem = column(([cell]) => cell.problem);
  const { by, count, cluster } = clustersOf(problem, await numberProblems(study));
  const data = {
    x: column(([cell]) => cell.x),
    trials: column(({ length }) => length),
    successes: column((row) => sum(row.map(({ rate }) => rate))),
    cluster,
    problem,
  };
  const about = { solver: '', problems: new Set(problem).size, clustered_by: by, clusters: count };
  return { ...all, samples: [{ ...about, values: column(([cell]) => cell.value), data }] };
}
