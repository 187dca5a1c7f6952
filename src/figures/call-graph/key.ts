// The key under a call graph. It is drawn with the marks of the graph, so its circles have the true sizes.
import { ascending, extent, quantile } from '../../stats/moments.js';
import type { CallGraph } from '../../study/call-graph/graph.js';
import { shortNumber } from '../tables/sheet.js';
import { labelsFor, textWidth } from '../text.js';
import { FONT_SIZE } from '../theme.js';
import { titleOf } from '../wording.js';
import { arrowPath } from './arrows.js';
import type { Layout } from './places.js';
import type { Circle, Point } from './shapes.js';

export interface Key {
  /** The values at the two ends of the colours. */
  domain: [number, number];
  height: number;
  texts: (Point & { text: string; align: 'left' | 'center' | 'right' })[];
  swatches: (Point & { x2: number; y2: number; value: number })[];
  circles: (Circle & { kind: 'size' | 'empty' | 'marked' })[];
  arrows: string[];
}

interface Colouring {
  title: string;
  domain: [number, number];
  ends: [string, string];
}

const PERCENTILE = /^(local_|system_)?difficulty(_in_repo)?$/;
const BAR = { width: 92, height: 6, steps: 46 };
const SPACE = 16;
export const KEY_ROW = 34;

/** A few extreme values would leave all other circles the same colour, so the scale leaves out 2% at each end. */
function colouringOf({ colour, rate }: CallGraph, { nodes }: Layout): Colouring {
  if (rate) return { title: rate.name, domain: [0, 1], ends: ['0%', '100%'] };
  if (PERCENTILE.test(colour)) return { title: titleOf(colour), domain: [0, 1], ends: ['0', '1'] };
  const values = ascending(nodes.flatMap(({ value }) => value ?? []));
  const [least = 0, most = 0] = [values[0], values.at(-1)];
  const inner = [0.02, 0.98].map((share) => Number(quantile(values, share).toPrecision(2))) as [
    number,
    number,
  ];
  const [low, high] = inner[0] < inner[1] ? inner : [least, most > least ? most : least + 1];
  const shown = (value: number): string => shortNumber(value).replace('-', '−');
  return {
    title: colour === 'predicted_difficulty' ? 'Predicted difficulty (logits)' : titleOf(colour),
    domain: [low, high],
    ends: [`${least < low ? '≤ ' : ''}${shown(low)}`, `${most > high ? '≥ ' : ''}${shown(high)}`],
  };
}

/** Up to three round sizes, of which the largest is near that of the largest circle that fits in the key. */
function sampleSizes({ nodes, scale }: Layout): number[] {
  const [least, greatest] = extent(nodes.map(({ size }) => size));
  const roundDown = (value: number): number => {
    const power = 10 ** Math.floor(Math.log10(value));
    return power * ([5, 4, 3, 2, 1].find((step) => step * power <= value) ?? 1);
  };
  const most = roundDown(Math.min(greatest, (10 / scale) ** 2));
  return [...new Set([most / 10, most / 2.5].map((size) => roundDown(Math.max(size, least))))]
    .filter((size) => size < most)
    .concat(most);
}

export function keyOf(graph: CallGraph, layout: Layout): Key {
  const { title, domain, ends } = colouringOf(graph, layout);
  const key: Key = { domain, height: KEY_ROW, texts: [], swatches: [], circles: [], arrows: [] };
  const widthOf = (text: string): number => textWidth(text, FONT_SIZE.note);
  const write = (text: string, x: number, y: number, align: 'left' | 'right' = 'left'): unknown =>
    key.texts.push({ text, x, y, align });
  let next = 6;
  /** Writes an entry's title, in a new row if this one is full. Returns where its samples start. */
  const entry = (name: string, samples: number): Point => {
    const text = labelsFor([name], 150, 1).get(name) ?? '';
    const width = Math.max(widthOf(text), samples);
    if (next + width > layout.width - 4) [next, key.height] = [6, key.height + KEY_ROW];
    const start = { x: next, y: layout.height + key.height - 13 };
    write(text, start.x, start.y - 14);
    next += width + SPACE;
    return start;
  };

  const bar = entry(title, BAR.width);
  for (let step = 0; step < BAR.steps; step++) {
    const x = bar.x + (step * BAR.width) / BAR.steps;
    const value = domain[0] + ((domain[1] - domain[0]) * step) / (BAR.steps - 1);
    // Each swatch reaches to the end of the bar, so that no seam shows between two of them.
    key.swatches.push({ x, x2: bar.x + BAR.width, y: bar.y - BAR.height, y2: bar.y, value });
  }
  write(ends[0], bar.x, bar.y + 6);
  write(ends[1], bar.x + BAR.width, bar.y + 6, 'right');

  const samples = sampleSizes(layout).map((size) => {
    const [r, text] = [layout.scale * Math.sqrt(size), shortNumber(size)];
    return { r, text, width: 2 * r + widthOf(text) + 8 };
  });
  const sizes = entry(
    titleOf(graph.size),
    samples.reduce((total, { width }) => total + width, -6),
  );
  for (const { r, text, width } of samples) {
    key.circles.push({ kind: 'size', x: sizes.x + r, y: sizes.y + 1, r });
    write(text, sizes.x + 2 * r + 2, sizes.y + 1);
    sizes.x += width;
  }

  if (layout.links.length > 0) {
    const { x, y } = entry('Calls', 24);
    key.arrows.push(arrowPath({ x, y: y + 1, r: 0 }, { x: x + 24, y: y + 1, r: 0 }, [], 3.5));
  }
  const sample = (kind: 'empty' | 'marked', name: string): void => {
    const { x, y } = entry(name, 12);
    key.circles.push({ kind, x: x + 6, y: y + 1, r: 3.2 });
  };
  if (layout.nodes.some(({ value }) => value === null))
    sample('empty', graph.rate ? 'No attempts' : 'No value');
  if (layout.nodes.some(({ isMarked }) => isMarked)) sample('marked', 'In the problem');
  return key;
}
