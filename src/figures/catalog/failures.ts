import { groupBy, sum } from '../../core/collections.js';
import { rowsOf } from '../../db/read.js';
import { FAILURE_KINDS } from '../../schema/grade.js';
import { quantileBins } from '../../study/bins.js';
import { matrixChart } from '../charts/matrix.js';
import type { ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';

interface Count {
  solver: string;
  level: number | null;
  kind: string | null;
  attempts: number;
}

/** The names of the difficulty levels, indexed by the number of bins. Tied values can reduce that number. */
const LEVELS = [[], [], ['easier', 'harder'], ['easiest', 'middle', 'hardest']];
/** With more agents than this, a row for each level would make the figure too tall. */
const MOST_SPLIT_BY_LEVEL = 6;

export const failures: ResultsFigure = {
  name: 'failures',
  title: 'Why attempts failed',
  showsAgents: true,
  async draw(study, canvas) {
    const { agents } = canvas.styles;
    const { sql, bins } = await quantileBins(study, 'difficulty', 3);
    const [{ series = 0 } = {}] = await rowsOf<{ series?: number }>(
      study.index,
      `SELECT count(DISTINCT solver_series) AS series FROM ${study.attempts({ per: ['solver_series'] })} WHERE grader_version > 1`,
    );
    const levels = (series <= MOST_SPLIT_BY_LEVEL && LEVELS[bins.length]) || [];
    const counts = await rowsOf<Count>(
      study.index,
      `SELECT solver_series AS solver, ${levels.length ? sql : 'NULL'} AS level, failure_kind AS kind, count(*) AS attempts
       FROM ${study.attempts({ per: ['solver_series'] })} WHERE y IS NOT NULL AND status = 'graded' AND grader_version > 1
       GROUP BY ALL ORDER BY 1, 2`,
    );
    const kinds = FAILURE_KINDS.filter((kind) => counts.some((row) => row.kind === kind));
    if (kinds.length === 0) return { reason: 'no attempt has a failure_kind' };
    const total = (own: Count[]): number => sum(own.map(({ attempts }) => attempts));
    const groups = [
      ...groupBy(
        agents.inOrder(counts, ({ solver }) => solver),
        ({ solver, level }) => JSON.stringify([solver, level]),
      ).values(),
    ].map((own) => {
      const [{ solver, level }] = own as [Count];
      const place = levels.length ? `: ${levels[level ?? -1] ?? 'unknown'}` : '';
      return { row: `${agents.nameOf(solver)}${place} (n = ${total(own)})`, own };
    });
    const inWords = (kind: string): string => kind.replaceAll('_', ' ').replace('held out', 'held-out');
    const cells = groups.flatMap(({ row, own }) =>
      kinds.map((kind) => {
        const attempts = total(own.filter((count) => count.kind === kind));
        const value = attempts / total(own);
        const text = attempts === 0 ? '' : value < 0.005 ? '<1%' : `${Math.round(100 * value)}%`;
        return { row, column: inWords(kind), value, attempts, text };
      }),
    );
    const ranges = levels.map((level, at) => `${level} ${bins[at]?.label}`).join(', ');
    return {
      spec: matrixChart(canvas, {
        cells,
        rows: groups.map(({ row }) => row),
        columns: kinds.map(inWords),
        colour: {
          domain: [0, Math.ceil(10 * Math.max(...cells.map(({ value }) => value))) / 10],
          title: 'Share of attempts',
          format: '.0%',
        },
        note: `n counts attempts. The rest of each row was solved.${ranges && ` Difficulty: ${ranges}.`}`,
      }),
      caption: `The share of each agent's attempts that failed in each way${ranges && ', by the difficulty of the problem'}.${await leftOutAgents(
        study,
        canvas,
        counts.map(({ solver }) => ({ series: solver })),
        'for lack of attempts with a known kind of failure',
      )}`,
      nothingToShow: cells.length === 1 ? 'there is one agent and one kind of failure' : undefined,
    };
  },
};
