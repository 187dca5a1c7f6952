import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { extent } from '../../stats/moments.js';
import { corpusMetrics, corpusText, openCorpus } from '../../study/corpus/corpus.js';
import { type DistributionRow, distributionsOf } from '../../study/corpus/distributions.js';
import { framed, isNarrow, labelChannel, numberChannel, type SpecPart, valueAxis } from '../charts/frame.js';
import type { SetFigure } from '../figure.js';
import { whole } from '../tables/sheet.js';
import { labelsFor, widestLine } from '../text.js';
import { COLOURS, INK } from '../theme.js';
import { titleOf } from '../wording.js';

const MAX_REPOS = 20;
const MAX_METRICS = 12;
const WHOLE = 'All together';
const SPACING = 12;

function panelOf(
  rows: DistributionRow[],
  labels: Map<string, string>,
  width: number,
  isFirst: boolean,
): SpecPart {
  const values = rows
    .filter(({ n, repo }) => n > 0 && labels.has(repo ?? ''))
    .map((row) => ({
      ...row,
      label: labels.get(row.repo ?? ''),
      colour: row.repo === null ? INK.line : COLOURS[5],
    }));
  const ends = values.flatMap(({ p05, p95 }) => [p05 ?? 0, p95 ?? 0]);
  const [least, most] = extent(ends.length ? ends : [0]);
  const hasTail = least >= 0 && most >= 20 && most >= 4 * (rows[0]?.median ?? 0);
  const kind = hasTail ? (least > 0 ? 'log' : 'log1p') : 'linear';
  const { scale, ticks } = valueAxis(ends, kind, Math.max(2, Math.floor(width / (hasTail ? 22 : 40))));
  const title = titleOf(rows[0]?.metric ?? '');
  const axis = { title, ...ticks, labelOverlap: 'greedy', labelSeparation: 3, labelFlush: true };
  const x = (field: string): SpecPart => numberChannel(field, scale, axis);
  const color = { field: 'colour', type: 'nominal', scale: null };
  const names = { title: null, ticks: false, domain: false, labels: isFirst, labelPadding: 4, labelLimit: 0 };
  return {
    width,
    height: (labels.size > 15 ? 9 : 11) * labels.size,
    data: { values },
    encoding: { y: labelChannel('label', labels, names) },
    layer: [
      {
        mark: { type: 'rule', color: INK.quiet, strokeWidth: 0.6 },
        encoding: { x: x('p05'), x2: { field: 'p95' } },
      },
      { mark: { type: 'bar', height: 6.5 }, encoding: { x: x('q1'), x2: { field: 'q3' }, color } },
      {
        mark: { type: 'tick', color: INK.text, size: 8, thickness: 1, opacity: 1 },
        encoding: { x: x('median') },
      },
    ],
  };
}

export const distributions: SetFigure = {
  name: 'distributions',
  title: 'Metrics by repository',
  takes: ['metric', 'metrics'],
  async drawSet(index, width, options) {
    const corpus = await openCorpus(index, options);
    const given = [...(options.metric === undefined ? [] : [options.metric]), ...(options.metrics ?? [])];
    const all = await corpusMetrics(corpus, given, options.metrics ? '--metrics' : '--metric');
    const metrics = given.length ? all : all.slice(0, isNarrow(width) ? 4 : 6);
    if (metrics.length > MAX_METRICS)
      throw new InputError(`distributions shows at most ${MAX_METRICS} metrics. Give fewer in --metrics.`);
    const found = [...groupBy(await distributionsOf(corpus, metrics), ({ metric }) => metric).values()];
    const empty = found.find(([all]) => all?.n === 0)?.[0]?.metric;
    if (empty !== undefined) return { reason: `${empty} is NULL for every ${corpus.unit}` };

    const shown = (found[0] ?? []).slice(corpus.repos === 1 ? 1 : 0, MAX_REPOS + 1);
    const names = labelsFor(
      shown.map(({ repo }) => repo ?? WHOLE),
      isNarrow(width) ? 55 : 110,
      1,
    );
    const labels = new Map(
      shown.map(({ repo, n, missing }) => [
        repo ?? '',
        `${names.get(repo ?? WHOLE)} (${whole(n + missing)})`,
      ]),
    );
    const columns = Math.min(found.length, isNarrow(width) || found.length === 4 ? 2 : 3);
    const room = Math.floor(
      (width - widestLine(labels.values()) - 18 - (SPACING + 2) * (columns - 1)) / columns,
    );
    const panels = found.map((rows, at) => panelOf(rows, labels, room, at % columns === 0));
    const lines = [...groupBy(panels.keys(), (at) => Math.floor(at / columns)).values()];
    const largest = corpus.repos > MAX_REPOS ? ` The ${MAX_REPOS} largest repositories are shown.` : '';
    const note = `Boxes: quartiles and the median. Lines: the 5th to the 95th percentile. In brackets: the number of ${corpus.unit}s.${largest}`;
    const gaps = found.flatMap(([row]) =>
      row?.missing ? ` ${row.metric} has no value for ${whole(row.missing)} of them.` : [],
    );
    return {
      spec: framed(width, note, {
        spacing: SPACING,
        vconcat: lines.map((line) => ({ spacing: SPACING, hconcat: line.map((at) => panels[at]) })),
      }),
      caption: `The distribution of ${metrics.length === 1 ? metrics[0]?.name : 'each metric'} in ${corpusText(corpus, corpus.set?.name)}.${gaps.join('')}`,
      notices: corpus.notices,
      nothingToShow: found.every(([all]) => all?.min === all?.max) ? 'no metric varies' : undefined,
    };
  },
};
