// What the difficulty map draws. The origin is the plot's lower left corner, so the y of every mark is negative.
import type { JSX } from 'preact';
import { counted } from '../../../core/wording.js';
import type { MapPoint } from '../../api.js';
import { number } from '../numbers.js';
import { type Axes, type Box, sidesOf } from './box.js';

/** Viridis, without its palest end. */
const RAMP = ['#440154', '#404387', '#29788e', '#22a784', '#7ad151', '#bddf26'];
const [UNRATED, PLAIN] = ['#c9cfd7', '#5c9cc4'];

function colourOf(rate: number): string {
  const place = rate * (RAMP.length - 1);
  const at = Math.min(Math.floor(place), RAMP.length - 2);
  return `color-mix(in srgb, ${RAMP[at]}, ${RAMP[at + 1]} ${Math.round(100 * (place - at))}%)`;
}

const mostIn = (points: MapPoint[]): number => Math.max(...points.map(({ functions }) => functions));

function radiusFor(points: MapPoint[]): (functions: number) => number {
  const [least, most] = points.length > 1200 ? [2, 6] : [4, 9];
  const largest = Math.log(Math.max(16, mostIn(points)));
  return (functions) => least + ((most - least) * Math.log(functions)) / largest;
}

export const hasRates = (points: MapPoint[]): boolean => points.some(({ graded }) => graded > 0);

export function Points({ points, axes }: { points: MapPoint[]; axes: Axes }): JSX.Element {
  const [radiusOf, unrated] = [radiusFor(points), hasRates(points) ? UNRATED : PLAIN];
  return (
    <g class="points">
      {points.map(({ x, y, functions, graded, solved, is_selected }, at) => (
        <circle
          key={at}
          data-at={at}
          data-functions={functions}
          class={is_selected ? 'selected' : undefined}
          cx={axes.x.pixelOf(x)}
          cy={-axes.y.pixelOf(y)}
          r={radiusOf(functions)}
          fill={graded ? colourOf(solved / graded) : unrated}
        />
      ))}
    </g>
  );
}

/** A path, because a rect without width or height is not drawn. */
export function BoxMark({ box, axes }: { box: Box; axes: Axes }): JSX.Element | null {
  const [[left, right], [bottom, top]] = [sidesOf(box, axes, 'x'), sidesOf(box, axes, 'y')];
  if (left > right || bottom > top) return null;
  return <path class="box" d={`M${left},${-bottom} H${right} V${-top} H${left} Z`} />;
}

const TICK = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 14 });

export const Grid = ({ x, y }: Axes): JSX.Element => (
  <g class="grid">
    {x.ticks.map((tick) => (
      <g key={tick} transform={`translate(${x.pixelOf(tick)},0)`}>
        <line y2={-y.length} />
        <text y={18}>{TICK.format(tick)}</text>
      </g>
    ))}
    {y.ticks.map((tick) => (
      <g key={tick} transform={`translate(0,${-y.pixelOf(tick)})`}>
        <line x2={x.length} />
        <text class="up" x={-8} y={4}>
          {TICK.format(tick)}
        </text>
      </g>
    ))}
    <path class="frame" d={`M0,${-y.length} V0 H${x.length}`} />
    <text class="name" x={x.length / 2} y={40}>
      {x.title}
    </text>
    <text class="name" transform="rotate(-90)" x={y.length / 2} y={-60}>
      {y.title}
    </text>
  </g>
);

export function Legend({ points }: { points: MapPoint[] }): JSX.Element {
  const [radiusOf, most] = [radiusFor(points), mostIn(points)];
  const sizes = most > 1 ? [1, 10, 100, 1000, 10_000].filter((size) => size <= Math.max(10, most)) : [];
  return (
    <div class="legend">
      {sizes.map((size) => (
        <span key={size}>
          <svg width="18" height="18" aria-hidden="true">
            <circle cx="9" cy="9" r={radiusOf(size)} fill={UNRATED} />
          </svg>
          {counted(size, 'function')}
        </span>
      ))}
      {hasRates(points) && (
        <span>
          Solve rate 0% <span class="ramp" style={{ background: `linear-gradient(90deg, ${RAMP})` }} /> 100%
        </span>
      )}
    </div>
  );
}

export function tipOf(
  { qualname, functions, x, y, graded, solved }: MapPoint,
  across: string,
  up: string,
): string {
  const mean = functions > 1 ? 'mean ' : '';
  return [
    qualname ?? counted(functions, 'function'),
    `${mean}${across}: ${number(x)}`,
    `${mean}${up}: ${number(y)}`,
    ...(graded > 0 ? [`solved: ${number(solved)} of ${counted(graded, 'attempt')}`] : []),
  ].join('\n');
}
