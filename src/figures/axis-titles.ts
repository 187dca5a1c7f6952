// The last word on every axis title: the user's own label, the scale if it is not linear, and line breaks.
import type { TopLevelSpec } from 'vega-lite';
import { InputError } from '../core/errors.js';
import { type SpecPart, viewsOf } from './charts/frame.js';
import type { FigureOptions } from './figure.js';
import { wrap } from './text.js';
import { FONT_SIZE } from './theme.js';

const SCALES: Record<string, string> = {
  log: 'log scale',
  symlog: 'log(1\u00a0+\u00a0x) scale',
  sqrt: 'square-root scale',
};

interface TitledAxis {
  axis: SpecPart;
  scale: string | undefined;
  /** The longest line that fits, in points. */
  room: number;
}

function axesOf(view: SpecPart, direction: 'x' | 'y', outer: number): TitledAxis[] {
  const size = view[direction === 'x' ? 'width' : 'height'];
  // The width of a fitted view includes its labels.
  const own = direction === 'x' && view.autosize ? (size as number) - 50 : (size as number) + 10;
  const room = ((view.usermeta as SpecPart | undefined)?.[`${direction}_room`] ?? (own || outer)) as number;
  const channel = (view.encoding as Record<string, { axis?: SpecPart; scale?: SpecPart }> | undefined)?.[
    direction
  ];
  const found = channel?.axis?.title
    ? [{ axis: channel.axis, scale: SCALES[String(channel.scale?.type)], room }]
    : [];
  return [...found, ...viewsOf(view, 1).flatMap((inner) => axesOf(inner, direction, room))];
}

function titled({ axis, scale }: TitledAxis, label: string | undefined): string {
  const title = label ?? [axis.title].flat().join(' ');
  if (!scale || /\b(log\w*|square.root)\b.*\b(scale|axis)\b/i.test(title)) return title;
  return /\([^()]* [^()]*\)$/.test(title) ? `${title.slice(0, -1)}, ${scale})` : `${title} (${scale})`.trim();
}

export function withAxisTitles(
  given: TopLevelSpec,
  { xLabel, yLabel }: FigureOptions,
  width: number,
): TopLevelSpec {
  // Layers share their axis objects. This copy gives each its own.
  const spec = JSON.parse(JSON.stringify(given)) as SpecPart;
  for (const [direction, label] of [['x', xLabel] as const, ['y', yLabel] as const]) {
    const axes = axesOf(spec, direction, width);
    const kinds = new Set(axes.map((one) => titled(one, undefined))).size;
    if (label !== undefined && kinds !== 1) {
      const axis = direction === 'x' ? 'horizontal' : 'vertical';
      throw new InputError(
        `This figure has ${kinds ? `${kinds} different ${axis} axes` : `no title on its ${axis} axis`}, so it takes no --${direction}-label.`,
      );
    }
    // Small panels share one title under them all.
    const isShared = direction === 'x' && 'facet' in spec;
    for (const one of axes) {
      const lines = wrap(titled(one, label), isShared ? width - 50 : one.room, FONT_SIZE.title);
      const text = lines.length > 1 ? lines : (lines[0] ?? null);
      if (isShared && text) spec.title = { text, orient: 'bottom', anchor: 'middle', offset: 3 };
      one.axis.title = isShared ? null : text;
    }
  }
  delete spec.usermeta;
  return spec as unknown as TopLevelSpec;
}
