import { rowsOf } from '../../db/read.js';
import { quantileBins } from '../../study/bins.js';
import { ratesBy } from '../../study/rates.js';
import type { Study } from '../../study/study.js';
import { framed, isNarrow, type SpecPart } from '../charts/frame.js';
import { type Lines, lineChart, pointsOf } from '../charts/lines.js';
import type { Canvas, ResultsFigure } from '../figure.js';
import { leftOutAgents } from '../left-out.js';
import { linesAtTheEnds, tooFewOutcomes } from '../nothing-to-show.js';

const SPACING = 14;
/** The room that the axis of rates takes beside a panel. */
const AXIS = 50;
const NOTE = 'Points: quantile bins, with 95% Wilson intervals.';

/** Undefined if the value is the same for every attempt that has one. */
async function ratesAgainst(
  study: Study,
  value: string,
  title: string,
  count = 5,
): Promise<Lines | undefined> {
  const { sql, bins, distinct } = await quantileBins(study, value, count);
  if (distinct < 2) return undefined;
  const groups = await ratesBy(study, { by: ['agent', 'solver_series', sql] });
  const points = pointsOf(groups, ({ keys }) => bins[keys[2] as number]?.middle);
  return points.length ? { points, x: { title }, y: study.rateName } : undefined;
}

/** Vega-Lite fits only a whole figure to a width, so a panel gets the width of its plot. */
function panelOf(canvas: Canvas, lines: Lines): SpecPart {
  const { $schema, config, autosize, ...panel } = lineChart(canvas, {
    ...lines,
    note: NOTE,
  }) as unknown as SpecPart;
  return { ...panel, width: canvas.width - AXIS };
}

function together(canvas: Canvas, both: Lines[]): ReturnType<typeof framed> {
  const isStacked = isNarrow(canvas.width);
  const width = isStacked ? canvas.width : (canvas.width - SPACING) / 2;
  const panels = both.map((lines) => panelOf({ ...canvas, width }, { ...lines, isOnePanel: true }));
  const notes = [...new Set(panels.map(({ description }) => description))];
  const note = notes.length > 1 ? `First panel: ${notes[0]} Second panel: ${notes[1]}` : String(notes[0]);
  // The two panels can have different agents, so each has its own legend.
  const apart = { spacing: SPACING, resolve: { scale: { color: 'independent', shape: 'independent' } } };
  return framed(canvas.width, note, {
    ...apart,
    vconcat: isStacked ? panels : [{ ...apart, hconcat: panels }],
  });
}

export const recall: ResultsFigure = {
  name: 'recall',
  title: 'Solve rate against recall and age',
  showsAgents: true,
  takes: ['bins'],
  async draw(study, canvas, options) {
    const [{ newest = null } = {}] = await rowsOf<{ newest?: string | null }>(
      study.index,
      'SELECT max(changed_on)::VARCHAR AS newest FROM study',
    );
    // Age is counted from the newest code, and not from today, so that the figure stays the same.
    const age = `(DATE '${newest}' - changed_on) / 365.25`;
    const byRecall = await ratesAgainst(
      study,
      '100 * recalled',
      'Distinctive lines reproduced (%)',
      options.bins,
    );
    const byAge = newest
      ? await ratesAgainst(study, age, `Age in years on ${newest}`, options.bins)
      : undefined;
    const [first, second] = [byRecall, byAge].filter((lines) => lines !== undefined);
    if (!first)
      return {
        reason: 'neither recalled nor changed_on varies. "breakpoint analyze --history" fills changed_on',
      };
    const caption = [
      byRecall
        ? `${study.rateName} against the share of the original's distinctive lines that the answer reproduces. A correct answer tends to be like the original, so a rise alone does not prove that a model remembers the code.`
        : 'There is no panel for recall, because recalled does not vary.',
      byAge
        ? `${study.rateName} against the time since the code last changed.`
        : 'There is no panel for age, because changed_on is NULL or does not vary.',
      'Each point is placed at the median of its bin.',
    ];
    return {
      spec: second ? together(canvas, [first, second]) : lineChart(canvas, { ...first, note: NOTE }),
      caption:
        caption.join(' ') +
        (await leftOutAgents(
          study,
          canvas,
          first.points,
          `${second ? 'in the first panel, ' : ''}for lack of attempts with this value`,
        )),
      nothingToShow:
        linesAtTheEnds([...first.points, ...(second?.points ?? [])]) ?? (await tooFewOutcomes(study)),
    };
  },
};
