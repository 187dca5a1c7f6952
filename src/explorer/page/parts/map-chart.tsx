// Handles clicks on the difficulty map, and its brush (the rectangle that the user drags to select a region).
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Item, View } from 'vega';
import { isOwnAxis, type MapPoint } from '../../api.js';
import { linkTo } from '../address.js';
import { Chart } from './chart.js';
import { isWhole, mapSpec } from './map-spec.js';

export const BOUNDS = ['x0', 'x1', 'y0', 'y1'] as const;
export type Bounds = Partial<Record<(typeof BOUNDS)[number], number>>;

interface MapProps {
  points: MapPoint[];
  x: string;
  y: string;
  bounds: Bounds;
  onBrush(bounds: Bounds): void;
}

const DRAG_PIXELS = 4;

/** Rounds the bounds for display: to integers for an integer metric, or else outward to three significant digits. */
function tidy(metric: string, ends: number[]): [number, number] {
  const floor = isOwnAxis(metric) ? Number.NEGATIVE_INFINITY : 0;
  const [low, high] = [Math.max(floor, Math.min(...ends)), Math.max(floor, ...ends)];
  if (isWhole(metric))
    return Math.ceil(low) <= high ? [Math.ceil(low), Math.floor(high)] : [Math.floor(low), Math.ceil(high)];
  const outward = (value: number, round: (steps: number) => number): number => {
    const step = 10 ** (Math.floor(Math.log10(Math.abs(value))) - 2);
    return value && Number((round(value / step) * step).toPrecision(4));
  };
  return [outward(low, Math.floor), outward(high, Math.ceil)];
}

export function MapChart({ points, x, y, bounds, onBrush }: MapProps): JSX.Element {
  // New results are held back until a drag ends, because redrawing the chart would interrupt the drag.
  const [held, hold] = useState<MapPoint[]>();
  const spec = useMemo(() => mapSpec(held ?? points, x, y), [held ?? points]);
  const [view, setView] = useState<View>();
  const latest = useRef({ points, x, y, onBrush });
  latest.current = { points, x, y, onBrush };

  // The selected region is stored in the URL, and the brush is updated to match it.
  useEffect(() => {
    if (!view) return;
    const pixels = (
      axis: 'x' | 'y',
      low = Number.NEGATIVE_INFINITY,
      high = Number.POSITIVE_INFINITY,
    ): number[] => {
      if (Object.keys(bounds).length === 0) return [0, 0];
      const scale = view.scale(axis);
      const [first, last] = scale.domain();
      const margin = axis === 'x' ? 5 : -5;
      const size = view.signal(axis === 'x' ? 'width' : 'height');
      const ends = [scale(Math.max(low, first)) - margin, scale(Math.min(high, last)) + margin];
      return ends.map((end) => Math.max(0, Math.min(size, end)));
    };
    void view
      .signal('brush_x', pixels('x', bounds.x0, bounds.x1))
      .signal('brush_y', pixels('y', bounds.y0, bounds.y1))
      .runAsync();
  }, [view, bounds]);

  const listen = (drawn: View): void => {
    const { x: across, y: up } = latest.current;
    const choose = (xs: number[], ys: number[]): void => {
      const [[x0, x1], [y0, y1]] = [tidy(across, xs), tidy(up, ys)];
      latest.current.onBrush({ x0, x1, y0, y1 });
    };

    drawn.addEventListener('pointerdown', (event, item?: Item | null) => {
      const down = event as PointerEvent;
      const finish = (end: PointerEvent): void => {
        const point: Partial<MapPoint> = item?.datum ?? {};
        if (Math.hypot(end.clientX - down.clientX, end.clientY - down.clientY) >= DRAG_PIXELS) {
          const ends = (axis: string): number[] =>
            drawn.signal(`brush_${axis}`).map(drawn.scale(axis).invert);
          choose(ends('x'), ends('y'));
        } else if (point.function_id) location.assign(linkTo('function', { id: point.function_id }));
        else if (point.functions) choose([point.x0 ?? 0, point.x1 ?? 0], [point.y0 ?? 0, point.y1 ?? 0]);
        else latest.current.onBrush({});
        hold(undefined);
      };
      if (down.button !== 0) return;
      hold(latest.current.points);
      addEventListener('pointerup', finish, { once: true });
    });
    setView(drawn);
  };
  return <Chart label={`${y} against ${x}`} spec={spec} onDrawn={listen} />;
}
