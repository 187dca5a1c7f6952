// The difficulty map as Vega-Lite.
import type { TopLevelSpec } from 'vega-lite';
import { counted } from '../../../core/wording.js';
import { isOwnAxis, type MapPoint } from '../../api.js';
import { number } from '../numbers.js';
import { PAGE_THEME } from './chart.js';

const TICKS = [
  0,
  ...Array.from({ length: 8 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat(),
];

export const isWhole = (metric: string): boolean =>
  !isOwnAxis(metric) && !/harmonic|pagerank|betweenness|halstead/.test(metric);

function tipOf({ qualname, functions, x, y, graded, solved }: MapPoint, across: string, up: string): object {
  const mean = functions > 1 ? 'mean ' : '';
  return {
    function: qualname ?? counted(functions, 'function'),
    [mean + across]: number(x),
    [mean + up]: number(y),
    ...(graded > 0 && { solved: `${number(solved)} of ${counted(graded, 'attempt')}` }),
  };
}

export function mapSpec(points: MapPoint[], across: string, up: string): TopLevelSpec {
  const extreme = (pick: (...values: number[]) => number, field: 'x0' | 'x1' | 'y1' | 'functions'): number =>
    pick(...points.map((point) => point[field]));
  const [least, widest, highest] = [
    extreme(Math.min, 'x0'),
    extreme(Math.max, 'x1'),
    extreme(Math.max, 'y1') || 1,
  ];
  const mostFunctions = extreme(Math.max, 'functions');
  const values = points
    .map((point) => ({
      ...point,
      // A field named x would clash with the name of the brush's own signal.
      across: point.x,
      up: point.y,
      rate: point.graded ? point.solved / point.graded : null,
      tip: tipOf(point, across, up),
    }))
    .sort((a, b) => Number(a.rate !== null) - Number(b.rate !== null));
  const isRated = points.some(({ graded }) => graded > 0);
  const ticks = TICKS.filter((tick) => tick >= least && tick <= widest + 1);
  const linear = (name: string): object | false =>
    isOwnAxis(name) && {
      title: name,
      scale: { zero: false, padding: 16, nice: false },
      axis: { tickCount: 8, labelOverlap: true },
    };
  return {
    width: 'container',
    height: 440,
    autosize: { type: 'fit-x', contains: 'padding' },
    config: { ...PAGE_THEME, aria: false },
    data: { values },
    params: [
      {
        name: 'brush',
        select: {
          type: 'interval',
          zoom: false,
          clear: false,
          mark: { fill: '#0072b2', fillOpacity: 0.08, stroke: '#0072b2' },
        },
      },
    ],
    mark: { type: 'circle', opacity: 0.9, invalid: 'show', tooltip: { expr: 'datum.tip' } },
    encoding: {
      x: {
        field: 'across',
        type: 'quantitative',
        title: `${across} (log scale)`,
        scale: { type: 'symlog', domain: [least, Math.max(widest, least + 1)], padding: 16, nice: false },
        axis: { values: ticks, format: ',d', labelOverlap: true },
        ...linear(across),
      },
      y: {
        field: 'up',
        type: 'quantitative',
        title: `${up} (square-root scale)`,
        scale: { type: 'sqrt', domain: [0, highest], padding: 16, nice: false },
        axis: { tickCount: 8, labelOverlap: true, ...(isWhole(up) && { tickMinStep: 1 }) },
        ...linear(up),
      },
      size: {
        field: 'functions',
        type: 'quantitative',
        title: 'Functions',
        scale: {
          type: 'sqrt',
          domain: [1, Math.max(mostFunctions, 16)],
          range: [points.length > 1200 ? 16 : 60, points.length > 1200 ? 130 : 320],
          zero: false,
        },
        legend:
          mostFunctions === 1
            ? null
            : {
                values: [1, 10, 100, 1000, 10_000].filter((count) => count <= Math.max(10, mostFunctions)),
                symbolFillColor: '#b9c0c8',
              },
      },
      color: isRated
        ? {
            condition: { test: 'datum.rate === null', value: '#c9cfd7' },
            field: 'rate',
            type: 'quantitative',
            title: 'Solve rate',
            scale: { domain: [0, 1], scheme: { name: 'viridis', extent: [0, 0.9] } },
            legend: { format: '%', gradientLength: 140, tickCount: 3 },
          }
        : { value: '#5c9cc4' },
    },
  };
}
