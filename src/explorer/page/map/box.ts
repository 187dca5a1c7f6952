// The box that selects functions on the map. It exists only as four bounds on the metrics: a drag gives bounds, the
// rectangle is drawn from the bounds, and the server makes its query from them.
import { type Axis, PADDING } from './axis.js';

export const BOUNDS = ['x0', 'x1', 'y0', 'y1'] as const;

/** A missing bound is no limit. That side is drawn at the edge of the plot. */
export type Box = Partial<Record<(typeof BOUNDS)[number], number>>;

export type Axes = Record<'x' | 'y', Axis>;

/** In pixels from the plot's lower left corner. */
export type Spot = Record<'x' | 'y', number>;

type Span = [low: number | undefined, high: number | undefined];

export const isBox = (box: Box): boolean => BOUNDS.some((name) => box[name] !== undefined);

export const boxIn = (params: Record<string, string>): Box =>
  Object.fromEntries(
    BOUNDS.map((name) => [name, Number(params[name] || 'none')]).filter(([, value]) =>
      Number.isFinite(value),
    ),
  );

const within = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

/** The pixels of the box's two sides along one axis. */
export function sidesOf(box: Box, axes: Axes, name: keyof Axes): [low: number, high: number] {
  const { length, pixelOf } = axes[name];
  const pixel = (value: number | undefined, edge: number): number =>
    value === undefined ? edge : within(pixelOf(value), 0, length);
  return [pixel(box[`${name}0`], 0), pixel(box[`${name}1`], length)];
}

/** A side that is at most `reach` pixels from its edge of the plot has no limit. */
function spanAt({ length, valueAt }: Axis, low: number, high: number, reach: number): Span {
  const value = (pixel: number): number => valueAt(within(Math.round(pixel), 0, length));
  return [low <= reach ? undefined : value(low), high >= length - reach ? undefined : value(high)];
}

function boxOf(spanAlong: (name: keyof Axes) => Span): Box {
  const [[x0, x1], [y0, y1]] = [spanAlong('x'), spanAlong('y')];
  return { x0, x1, y0, y1 };
}

/** The box between two corners, which may lie outside the plot. No function lies in the padding, so it needs no bound. */
export const boxBetween = (axes: Axes, from: Spot, to: Spot): Box =>
  boxOf((name) =>
    spanAt(axes[name], Math.min(from[name], to[name]), Math.max(from[name], to[name]), PADDING - 1),
  );

/** The box keeps its size in pixels, and stops at the edges of the plot. */
export const movedBox = (box: Box, axes: Axes, from: Spot, to: Spot): Box =>
  boxOf((name) => {
    const [low = 0, high = 0] = sidesOf(box, axes, name).map(Math.round);
    const shift = within(Math.round(to[name] - from[name]), -low, axes[name].length - high);
    return shift ? spanAt(axes[name], low + shift, high + shift, 0) : [box[`${name}0`], box[`${name}1`]];
  });

export const boxHas = (box: Box, axes: Axes, spot: Spot): boolean =>
  isBox(box) &&
  (['x', 'y'] as const).every((name) => {
    const [low, high] = sidesOf(box, axes, name);
    return spot[name] >= low && spot[name] <= high;
  });
