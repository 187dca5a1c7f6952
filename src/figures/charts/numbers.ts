// Small numbers beside the points of a chart, placed so that they cover each other as little as possible.
import { textWidth } from '../text.js';
import type { SpecPart } from './frame.js';

const SIZE = 6;
const DIRECTIONS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
  [0, -1.3],
  [0, 1.3],
  [-1.2, 0],
  [1.2, 0],
] as const;

export const NUMBER_MARK = {
  type: 'text',
  fontSize: SIZE,
  dx: { expr: 'datum.dx' },
  dy: { expr: 'datum.dy' },
};

/** Where a value lies along a channel, from 0 to 1. `extent` is for a scale that takes its domain from the data. */
export function shareAlong(channel: SpecPart, value: number, extent: [number, number] = [0, 1]): number {
  const { type, domain = extent } = channel.scale as { type?: string; domain?: [number, number] };
  const onScale = type === 'log' ? Math.log : type === 'symlog' ? Math.log1p : Number;
  return (onScale(value) - onScale(domain[0])) / (onScale(domain[1]) - onScale(domain[0]) || 1);
}

/** The offset of each point's number. Positions are in points, and `y` grows downwards. */
export function numberOffsets(
  points: readonly { x: number; y: number; number: number }[],
): { dx: number; dy: number }[] {
  const taken = points.map(({ x, y }) => ({ x, y, half: 2.5, weight: 1 }));
  return points.map(({ x, y, number }) => {
    const half = textWidth(String(number), SIZE) / 2 + 1;
    const choices = [1, 1.8, 2.6].flatMap((far) =>
      DIRECTIONS.map(([across, down]) => ({ dx: across * (half + 2.5 * far), dy: down * 5 * far })),
    );
    const costOf = ({ dx, dy }: { dx: number; dy: number }): number =>
      taken
        .filter((box) => Math.abs(box.x - x - dx) < box.half + half && Math.abs(box.y - y - dy) < SIZE + 0.5)
        .reduce((cost, box) => cost + (box.x === x && box.y === y ? 0 : box.weight), 0);
    const best = choices.reduce((a, b) => (costOf(b) < costOf(a) ? b : a));
    taken.push({ x: x + best.dx, y: y + best.dy, half, weight: 10 });
    return best;
  });
}
