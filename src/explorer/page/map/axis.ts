// An axis of the difficulty map. The points and the box are both placed with it.
import { isOwnAxis } from '../../api.js';

export interface Axis {
  title: string;
  /** In pixels. Pixel 0 is at the end with the low values. */
  length: number;
  pixelOf(value: number): number;
  /** The shortest decimal that is drawn at this whole pixel. So `pixelOf` gives the same pixel again. */
  valueAt(pixel: number): number;
  ticks: number[];
}

/** The pixels between the outermost values and the ends of the axis. */
export const PADDING = 16;

interface Scale {
  note: string;
  forward(value: number): number;
  backward(scaled: number): number;
}

/** The padding can reach below 0, so a scale must have a place for negative numbers. */
const mirrored =
  (curve: (value: number) => number) =>
  (value: number): number =>
    Math.sign(value) * curve(Math.abs(value));

const LINEAR: Scale = { note: '', forward: (value) => value, backward: (scaled) => scaled };
const SCALES: Record<'x' | 'y', Scale> = {
  x: { note: ' (log scale)', forward: mirrored(Math.log1p), backward: mirrored(Math.expm1) },
  y: { note: ' (square-root scale)', forward: mirrored(Math.sqrt), backward: mirrored((root) => root ** 2) },
};

const isWhole = (metric: string): boolean =>
  !isOwnAxis(metric) && !/harmonic|pagerank|betweenness|halstead/.test(metric);

/** 1, 2 and 5 times each power of ten, from about `least` to about `most`. */
function roundNumbers(least: number, most: number): number[] {
  const first = Math.floor(Math.log10(least));
  return Array.from({ length: Math.ceil(Math.log10(most)) - first + 1 }, (_, at) =>
    [1, 2, 5].map((step) => Number(`${step}e${first + at}`)),
  ).flat();
}

function ticksOf(metric: string, scale: Scale, least: number, most: number): number[] {
  if (scale !== LINEAR) return [0, ...roundNumbers(isWhole(metric) ? 1 : most / 1000, most)];
  const wanted = (most - least) / 8;
  const step = roundNumbers(wanted, 10 * wanted).find((round) => round >= wanted) ?? wanted;
  return Array.from({ length: 9 }, (_, at) =>
    Number(((Math.ceil(least / step) + at) * step).toPrecision(14)),
  );
}

/** `least` and `greatest` are the extremes of the functions' values. */
export function axisOf(
  name: 'x' | 'y',
  metric: string,
  least: number,
  greatest: number,
  length: number,
): Axis {
  const scale = isOwnAxis(metric) ? LINEAR : SCALES[name];
  const most = greatest > least ? greatest : least + Math.max(1, Math.abs(least));
  const start = scale.forward(least);
  const perPixel = (scale.forward(most) - start) / (length - 2 * PADDING);
  const pixelOf = (value: number): number => PADDING + (scale.forward(value) - start) / perPixel;
  const valueAt = (pixel: number): number => {
    const exact = scale.backward(start + (pixel - PADDING) * perPixel);
    const rounded = Array.from({ length: 17 }, (_, at) => Number(exact.toPrecision(at + 1)));
    return [0, ...rounded].find((value) => Math.round(pixelOf(value)) === pixel) ?? exact;
  };
  const ticks: number[] = [];
  for (const tick of ticksOf(metric, scale, least, most)) {
    const last = ticks.at(-1);
    const hasRoom = last === undefined || pixelOf(tick) - pixelOf(last) >= (name === 'x' ? 44 : 22);
    if (hasRoom && pixelOf(tick) >= 0 && pixelOf(tick) <= length) ticks.push(tick);
  }
  return { title: metric + scale.note, length, pixelOf, valueAt, ticks };
}
