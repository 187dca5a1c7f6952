import { groupBy, sum } from '../../core/collections.js';
import { rowsOf } from '../../db/read.js';
import { t95 } from '../../stats/distributions.js';
import { isNarrow, sizeNote } from '../charts/frame.js';
import { matrixChart } from '../charts/matrix.js';
import type { ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';

interface ToolUsage {
  solver: string;
  tool: string;
  problems: number;
  total: number;
  squares: number;
}

export const tools: ResultsFigure = {
  name: 'tools',
  title: 'Tool use',
  showsAgents: true,
  async draw(study, canvas) {
    const { agents } = canvas.styles;
    const uses = await rowsOf<ToolUsage>(
      study.index,
      `WITH own AS (
         SELECT solver_series AS solver, problem_id, attempt_id, count(*) OVER (PARTITION BY solver_series, problem_id) AS samples
         FROM ${study.attempts({ per: ['solver_series'] })} WHERE y IS NOT NULL AND status = 'graded' AND NOT is_imported
       ), cells AS (
         SELECT solver, tool, count(*) / min(samples) AS calls FROM own JOIN tool_calls USING (attempt_id) GROUP BY solver, tool, problem_id
       )
       SELECT solver, tool, problems, sum(calls) AS total, sum(calls * calls) AS squares
       FROM cells JOIN (SELECT solver, count(DISTINCT problem_id) AS problems FROM own GROUP BY 1) USING (solver) GROUP BY ALL ORDER BY 1, 2`,
    );
    if (uses.length === 0) return { reason: 'no attempt made a tool call' };
    const ranked = [...groupBy(uses, ({ tool }) => tool)].sort(
      ([, a], [, b]) => sum(b.map(({ total }) => total)) - sum(a.map(({ total }) => total)),
    );
    const columns = ranked.slice(0, isNarrow(canvas.width) ? 6 : 12).map(([tool]) => tool);
    const solvers = groupBy(
      agents.inOrder(uses, ({ solver }) => solver),
      ({ solver }) => agents.nameOf(solver),
    );
    const cells = [...solvers].flatMap(([row, own]) =>
      columns.map((column) => {
        const problems = own[0]?.problems ?? 1;
        const { total = 0, squares = 0 } = own.find(({ tool }) => tool === column) ?? {};
        const value = total / problems;
        const variance = Math.max(0, squares - total * value) / (problems - 1);
        const margin = (): number =>
          Math.ceil(10 * t95(problems - 1) * Math.sqrt(variance / problems) - 1e-6) / 10;
        const detail = total > 0 && problems > 1 ? [`±${margin().toFixed(1)}`] : [];
        return { row, column, value, problems, text: total ? value.toFixed(1) : '0', detail };
      }),
    );
    const rest =
      ranked.length > columns.length ? ` The ${columns.length} most used of ${ranked.length} tools.` : '';
    return {
      spec: matrixChart(canvas, {
        cells,
        rows: [...solvers.keys()],
        columns,
        colour: {
          domain: [0, Math.ceil(Math.max(...cells.map(({ value }) => value)))],
          title: 'Calls per attempt',
          format: 'd',
        },
        note: `${sizeNote(uses, 'an agent')} ±: 95% t intervals over problems.${rest}`,
      }),
      caption: `The mean number of calls of each tool in one attempt.${await leftOutAgents(
        study,
        canvas,
        uses.map(({ solver }) => ({ series: solver })),
        'for lack of recorded tool calls',
      )}`,
      nothingToShow: cells.length === 1 ? 'there is one agent and one tool' : undefined,
    };
  },
};
