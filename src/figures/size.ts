// The size of a figure. A point is 1/72 of an inch.
import type { TopLevelSpec } from 'vega-lite';
import { checkChoice } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { viewsOf } from './charts/frame.js';
import { layoutOf } from './render.js';
import { WIDTHS } from './theme.js';

export interface SizeOptions {
  /** The width of the figure in columns of a paper: 1 (240 points) or 2 (500 points, the default). */
  columns?: number | undefined;
  /** The width instead of `columns`: a number of points, or a length such as `3.25in`, `8cm` or `80mm`. */
  width?: number | string | undefined;
  /** The height, with the axes and the legend. Default: as much as the figure needs, up to about 410 points. */
  height?: number | string | undefined;
}

const POINTS_IN: Record<string, number> = { pt: 1, in: 72, cm: 72 / 2.54, mm: 72 / 25.4 };
const MOST_POINTS = 3000;

function pointsOf(length: number | string, flag: string, least: number): number {
  const [, amount, unit = 'pt'] =
    /^\s*(\d*\.?\d+)\s*(pt|in|cm|mm)?\s*$/.exec(String(length).toLowerCase()) ?? [];
  const points = Math.floor(Number(amount) * (POINTS_IN[unit] as number) + 1e-6);
  if (points >= least && points <= MOST_POINTS) return points;
  throw new InputError(
    `${flag} cannot be ${JSON.stringify(length)}. Give ${least} to ${MOST_POINTS} points, or a length with its unit, such as 3.25in, 8cm or 80mm.`,
  );
}

export function widthOf({ columns, width }: SizeOptions): number {
  if (width === undefined) return WIDTHS[checkChoice(String(columns ?? 2), '--columns', ['1', '2'])];
  if (columns !== undefined) throw new InputError('--columns and --width both set the width. Give only one.');
  return pointsOf(width, '--width', 200);
}

export const heightOf = ({ height }: SizeOptions): number | undefined =>
  height === undefined ? undefined : pointsOf(height, '--height', 70);

const LEAST_PLOT_HEIGHT = 15;

/** Stretches the plots until the whole figure has this height. Text keeps its size. */
export async function withHeight(spec: TopLevelSpec, height: number | undefined): Promise<TopLevelSpec> {
  if (height === undefined) return spec;
  const stretched = (factor: number): TopLevelSpec => {
    const copy = structuredClone(spec);
    for (const view of viewsOf(copy))
      if (typeof view.height === 'number') view.height = Math.floor(view.height * factor + 1e-6);
    return copy;
  };
  const heightAt = async (factor: number): Promise<number> => (await layoutOf(stretched(factor))).height;
  // A tall plot is longer than its axis title, so from there on the height grows in a straight line.
  const [at4, at5] = [await heightAt(4), await heightAt(5)];
  const plots = viewsOf(spec).flatMap((view) => (typeof view.height === 'number' ? view.height : []));
  if (plots.length === 0) throw new InputError('This figure sets its own height. Remove --height.');
  const least = LEAST_PLOT_HEIGHT / Math.min(...plots);
  let factor = 4 + (height - at4) / (at5 - at4);
  // Labels may reach beyond the ends of a low plot, so measure again.
  while (factor >= least) {
    const excess = (await heightAt(factor)) - height;
    if (excess <= 0) return stretched(factor);
    factor -= Math.max(1, excess) / (at5 - at4);
  }
  throw new InputError(
    `A height of ${height} points leaves no room for the data. This figure needs at least ${Math.ceil(await heightAt(least)) + 2} points.`,
  );
}
