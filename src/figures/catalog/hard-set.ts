import { counted } from '../../core/wording.js';
import { rowsOf } from '../../db/read.js';
import { isReason } from '../../stats/reason.js';
import { evenPart } from '../../study/coverage.js';
import { framed, gradientLegend, isNarrow, logAxis, MAX_POINTS, numberChannel } from '../charts/frame.js';
import type { ResultsFigure } from '../figure.js';
import { hardSetRule } from '../hard-set-rule.js';
import { tooFewOutcomes } from '../nothing-to-show.js';
import { INK } from '../theme.js';

export const hardSet: ResultsFigure = {
  name: 'hard-set',
  title: 'The hard set',
  async draw(study, { width }) {
    const hard = await hardSetRule(study);
    if (isReason(hard)) return hard;
    const { part, notices } = await evenPart(study);
    const rows = await rowsOf<{ lines: number; harmonic: number; problems: number; hard_problems: number }>(
      study.index,
      `SELECT *, count(*) OVER () AS problems, count(*) FILTER (is_hard) OVER () AS hard_problems FROM (
         SELECT problem_id, min(code_line_count) AS lines, min(harmonic) AS harmonic, bool_or(${hard.sql}) AS is_hard, avg(y) AS rate
         FROM ${part.attempts()} WHERE y IS NOT NULL AND ${hard.sql} IS NOT NULL GROUP BY problem_id
       ) ORDER BY md5(problem_id) LIMIT ${MAX_POINTS}`,
    );
    const [first] = rows;
    if (!first) return { reason: 'no counted attempt has both code_line_count and harmonic' };
    const { scale, ticks } = logAxis([
      ...rows.map(({ lines }) => lines),
      ...(hard.lines ? [hard.lines] : []),
    ]);
    const top = 1.06 * Math.max(hard.harmonic ?? 0, ...rows.map(({ harmonic }) => harmonic));
    const x = numberChannel('lines', scale, { title: 'Code lines', ...ticks, grid: false });
    const y = numberChannel(
      'harmonic',
      { type: 'sqrt', domain: [0, top], nice: false },
      { title: 'Harmonic centrality', tickCount: 5, grid: false, offset: 4 },
    );
    const corner = {
      data: { values: [{ lines: hard.lines, harmonic: hard.harmonic }] },
      mark: {
        type: 'rect',
        x2: 'width',
        y2: 0,
        fill: '#f3f3f3',
        stroke: INK.line,
        strokeWidth: 0.6,
        strokeDash: [3, 2],
      },
      encoding: { x, y },
    };
    const legend = gradientLegend(study.rateName, '.0%');
    const dots = {
      mark: {
        type: 'circle',
        size: rows.length > 400 ? 10 : 22,
        opacity: 0.85,
        stroke: INK.quiet,
        strokeWidth: 0.25,
      },
      encoding: {
        x,
        y,
        color: { field: 'rate', type: 'quantitative', scale: { domain: [0, 1], scheme: 'viridis' }, legend },
      },
    };
    const sampled =
      first.problems > rows.length ? ` A fixed sample of ${counted(rows.length, 'problem')} is drawn.` : '';
    const hasCorner = hard.lines !== null && hard.harmonic !== null;
    const note = `n = ${counted(first.problems, 'problem')}, with ${first.hard_problems.toLocaleString('en-US')} in the hard set${hasCorner ? ' (the box)' : ''}.${sampled}`;
    return {
      spec: framed(width, note, {
        height: isNarrow(width) ? 160 : 230,
        data: { values: rows.map(({ problems: _, hard_problems: __, ...row }) => row) },
        layer: hasCorner ? [corner, dots] : [dots],
      }),
      caption: `Each point is a problem, coloured by its rate over all agents shown. ${hard.definition}`,
      notices,
      nothingToShow: await tooFewOutcomes(part),
    };
  },
};
