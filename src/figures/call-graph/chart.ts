// The Vega-Lite spec of a call graph. Every mark already has its place, in points.
import type { TopLevelSpec } from 'vega-lite';
import type { CallGraph } from '../../study/call-graph/graph.js';
import { isNarrow, SCHEMA, type SpecPart } from '../charts/frame.js';
import { COLOURS, FONT_SIZE, INK, THEME } from '../theme.js';
import { arrowsIn } from './arrows.js';
import { keyOf } from './key.js';
import { LABEL_SIZE } from './labels.js';
import { RING } from './layout.js';
import type { Link } from './network.js';
import type { Layout } from './places.js';
import { type Circle, rounded } from './shapes.js';

const PAINT = {
  disc: '#eff2f6',
  rim: '#d5dce5',
  call: '#4d5f7a',
  tab: '#aab5c4',
  group: '#34435a',
  marked: COLOURS[0],
};
/** From amber for easy to deep purple for hard. The pale end of the scheme is left out, because white means no value. */
const EASY_TO_HARD = [0.9, 0.14];

/** With more arrows than this, none can be followed. */
const maxLinks = ({ width, unit }: Layout): number =>
  (isNarrow(width) ? 200 : 600) * (unit === 'function' ? 2 : 1);

/** The arrows of marked circles come first, then those that stand for the most calls, then those of large circles. */
export function drawnLinks(layout: Layout): (Link & { isMarked: boolean })[] {
  const { nodes, links } = layout;
  const sizeOf = ({ from, to }: Link): number => (nodes[from]?.size ?? 0) * (nodes[to]?.size ?? 0);
  const ranked = links.toSorted((a, b) => b.calls - a.calls || sizeOf(b) - sizeOf(a));
  const marked = new Set(
    ranked
      .filter(({ from, to }) => nodes[from]?.isMarked || nodes[to]?.isMarked)
      .slice(0, maxLinks(layout) / 10),
  );
  return [...new Set([...marked, ...ranked])]
    .slice(0, maxLinks(layout))
    .map((link) => ({ ...link, isMarked: marked.has(link) }));
}

const exact = (field: string, type = 'quantitative'): SpecPart => ({ field, type, scale: null });
const AT = { x: exact('x'), y: exact('y') };

/** Vega warns of a layer without rows. */
const layerOf = (name: string, values: object[], mark: SpecPart, encoding: SpecPart): SpecPart[] =>
  values.length ? [{ name, data: { values }, mark, encoding }] : [];

const circles = (name: string, rows: Circle[], mark: SpecPart, encoding: SpecPart = {}): SpecPart[] =>
  layerOf(
    name,
    rows.map((row) => ({ ...row, square: rounded(4 * row.r ** 2) })),
    { type: 'point', ...mark },
    { ...AT, size: exact('square'), ...encoding },
  );

/** At a size of 4, Vega draws a shape's path as it is. */
const arrows = (name: string, rows: object[], stroke: string | undefined, opacity: number): SpecPart[] =>
  layerOf(
    name,
    rows,
    {
      type: 'point',
      x: 0,
      y: 0,
      size: 4,
      filled: false,
      stroke,
      strokeOpacity: opacity,
      strokeJoin: 'round',
    },
    { shape: exact('path', 'nominal'), strokeWidth: exact('width') },
  );

function names({ labels }: Layout): SpecPart[] {
  const styles = [
    ['group', PAINT.group, { fill: 'white', stroke: PAINT.tab, strokeWidth: 0.5 }],
    ['node', INK.text, { fill: PAINT.disc, opacity: 0.72 }],
    ['marked', PAINT.marked, { fill: 'white', opacity: 0.92 }],
  ] as const;
  return styles.flatMap(([kind, fill, behind]) => {
    const rows = labels.filter((label) => label.kind === kind);
    const text = { type: 'text', fontSize: LABEL_SIZE, fontWeight: kind === 'node' ? 'normal' : 'bold' };
    // A box under each name keeps it legible on top of the arrows.
    const boxes = rows.map(({ x, y, width, height }) => {
      const [dx, dy] = [width / 2 - 0.5, height / 2 - 0.3];
      return { x: rounded(x - dx), x2: rounded(x + dx), y: rounded(y - dy), y2: rounded(y + dy) };
    });
    return [
      ...layerOf(`${kind}_boxes`, boxes, { type: 'rect', cornerRadius: 3.5, ...behind }, BOX),
      ...layerOf(`${kind}_names`, rows, { ...text, fill }, { ...AT, text: { field: 'text' } }),
    ];
  });
}

const BOX = { ...AT, x2: { field: 'x2' }, y2: { field: 'y2' } };

export function callGraphChart(graph: CallGraph, layout: Layout): TopLevelSpec {
  const { nodes, groups, width } = layout;
  const key = keyOf(graph, layout);
  const scheme = { name: 'magma', extent: graph.rate ? EASY_TO_HARD.toReversed() : EASY_TO_HARD };
  const scale = { domain: key.domain, scheme, clamp: true };
  const fill = { field: 'value', type: 'quantitative', scale, legend: null };
  const [drawn, arrowOf] = [drawnLinks(layout), arrowsIn(layout)];
  const calls = (isMarked: boolean) =>
    drawn
      .filter((link) => link.isMarked === isMarked)
      .map((link) => ({
        caller: nodes[link.from]?.id,
        callee: nodes[link.to]?.id,
        calls: link.calls,
        ...arrowOf(link, isMarked),
      }));
  const crowding = drawn.length / maxLinks(layout);
  const samples = (kind: string): Circle[] => key.circles.filter((circle) => circle.kind === kind);
  const rings = [...nodes.filter(({ isMarked }) => isMarked), ...samples('marked')];
  const empty = [...nodes.filter(({ value }) => value === null), ...samples('empty')];
  return {
    $schema: SCHEMA,
    width,
    height: layout.height + key.height,
    autosize: 'none',
    padding: 0,
    layer: [
      ...circles('discs', groups, { fill: PAINT.disc, stroke: PAINT.rim, strokeWidth: 0.5 }),
      ...arrows('calls', calls(false), PAINT.call, rounded(0.6 - 0.37 * crowding ** 0.35)),
      ...arrows('marked_calls', calls(true), PAINT.marked, 0.75),
      ...circles(
        'rings',
        rings.map(({ x, y, r }) => ({ x, y, r: r + RING - 0.7 })),
        { fill: 'white', stroke: PAINT.marked, strokeWidth: 1.3 },
      ),
      ...circles('empty', empty, { fill: 'white', stroke: '#98a2b0', strokeWidth: 0.5 }),
      ...circles(
        'nodes',
        nodes.filter(({ value }) => value !== null),
        { stroke: '#2a1245', strokeOpacity: 0.35, strokeWidth: 0.35 },
        { fill },
      ),
      ...names(layout),
      ...layerOf('key_colours', key.swatches, { type: 'rect' }, { ...BOX, fill }),
      ...circles('key_sizes', [...samples('size'), ...samples('marked')], { fill: '#b4bcc8' }),
      ...arrows(
        'key_calls',
        key.arrows.map((path) => ({ path, width: 0.7 })),
        PAINT.call,
        0.7,
      ),
      ...layerOf(
        'key_texts',
        key.texts,
        { type: 'text', fontSize: FONT_SIZE.note, align: { expr: 'datum.align' } },
        { ...AT, text: { field: 'text' } },
      ),
    ],
    config: THEME,
  } as unknown as TopLevelSpec;
}
