// Gives every circle, disc and name of a call graph its place. The same network always gets the same picture.
import { groupBy, sum } from '../../core/collections.js';
import { extent } from '../../stats/moments.js';
import { isNarrow } from '../charts/frame.js';
import { type Frame, placeDiscs } from './discs.js';
import { type Body, spreadInDisc } from './inside.js';
import { LabelPlacer, labelOf, type UnplacedLabel } from './labels.js';
import type { Link, Network } from './network.js';
import type { Label, Layout } from './places.js';
import { type Circle, rounded, toward } from './shapes.js';

/** The space between a marked circle and the outside of its ring. */
export const RING = 2.4;
const EDGE = { side: 8, top: 9, bottom: 8 };
const MIN_RADIUS = 0.8;
/** The shares of the picture for the circles, and for the names that get room of their own. */
const SHARE = { circles: 0.15, names: 0.13 };

function linksOfGroups({ nodes, links }: Network): Link[] {
  const pairs = links.flatMap(({ from, to, calls }) => {
    const [a = 0, b = 0] = [nodes[from]?.group, nodes[to]?.group];
    return a === b ? [] : { from: Math.min(a, b), to: Math.max(a, b), calls };
  });
  return [...groupBy(pairs, ({ from, to }) => `${from} ${to}`).values()].map((same) => ({
    ...(same[0] as Link),
    calls: sum(same.map(({ calls }) => calls)),
  }));
}

/** The positions of the nodes, from the one that most needs a name: marked nodes, and then large and busy ones. */
function byImportance({ nodes, links }: Network): number[] {
  const ends = groupBy(
    links.flatMap(({ from, to }) => [from, to]),
    (at) => at,
  );
  const merit = nodes.map(
    ({ size, value }, at) => size * (2 + (ends.get(at)?.length ?? 0)) ** 0.4 * (value === null ? 0.2 : 1),
  );
  return [...nodes.keys()].sort(
    (a, b) => Number(nodes[b]?.isMarked) - Number(nodes[a]?.isMarked) || (merit[b] ?? 0) - (merit[a] ?? 0),
  );
}

const areaOf = ({ width, height }: UnplacedLabel): number => width * height;

interface Names {
  /** The names to show if they fit, with the most important first. */
  wanted: UnplacedLabel[];
  /** The names that get room of their own, by the position of their node. */
  reserved: Map<number, UnplacedLabel>;
  titles: UnplacedLabel[];
}

function namesOf(network: Network, area: number): Names {
  const { nodes, groups } = network;
  // Overloads share their name, and only the first of them shows it.
  const all = [...groupBy(byImportance(network), (at) => `${nodes[at]?.path} ${nodes[at]?.name}`).values()]
    .flatMap((same) => same.filter((at, place) => place === 0 || nodes[at]?.isMarked))
    .map((at) => labelOf(nodes[at]?.label ?? '', nodes[at]?.isMarked ? 'marked' : 'node', at));
  const reserved = new Map<number, UnplacedLabel>();
  let room = SHARE.names * area * (nodes.length > area / 1000 ? 0.55 : 1);
  for (const name of all) {
    room -= areaOf(name);
    if (room > 0) reserved.set(name.of, name);
  }
  return {
    wanted: all.slice(0, 1.6 * reserved.size),
    reserved,
    titles: groups.map(({ label }, at) => labelOf(label, 'group', at)),
  };
}

/** Finds how much room each group wants. The discs then grow or shrink together until they fill the frame. */
function discsOf(network: Network, frame: Frame, { reserved }: Names): { discs: Circle[]; scale: number } {
  const { nodes, groups, unit } = network;
  const area = frame.width * frame.height;
  const sizes = nodes.map(({ size }) => size);
  const largest = (isNarrow(frame.width) ? 11 : 17) * (unit === 'function' ? 1 : 1.4);
  const wanted = Math.min(
    Math.sqrt((SHARE.circles * area) / Math.PI / sum(sizes)),
    largest / Math.sqrt(extent(sizes)[1]),
  );
  const margin = Math.min(14, 0.26 * Math.sqrt(area / nodes.length));
  const needs = nodes.map(({ size, isMarked }, at) => {
    const name = reserved.get(at);
    return (
      (wanted * Math.sqrt(size) + margin + (isMarked ? RING : 0)) ** 2 + (name ? areaOf(name) / Math.PI : 0)
    );
  });
  const radii = groups.map(
    (_, group) => 2 + Math.sqrt(sum(needs.filter((_need, at) => nodes[at]?.group === group)) / 0.8),
  );
  const discs = placeDiscs(radii, linksOfGroups(network), frame);
  return { discs, scale: wanted * Math.min(1, (1.1 * (discs[0]?.r ?? 1)) / (radii[0] ?? 1)) };
}

/** The place of each node in its disc. A marked node's radius includes its ring. */
function circlesOf({ nodes, links }: Network, radii: number[], discs: Circle[], names: Names): Circle[] {
  const discOf = (at: number): Circle => discs[nodes[at]?.group ?? 0] as Circle;
  // The simulation gives each body its first place.
  const bodies = radii.map(
    (r, at): Body => ({
      x: Number.NaN,
      y: Number.NaN,
      r: r + (nodes[at]?.isMarked ? RING : 0),
      label: names.reserved.get(at),
      exits: [],
    }),
  );
  const leave = (own: number, other: number): void => {
    const [disc, exit] = [discOf(own), toward(discOf(own), discOf(other), discOf(own).r)];
    if (disc !== discOf(other)) bodies[own]?.exits.push({ x: exit.x - disc.x, y: exit.y - disc.y });
  };
  for (const { from, to } of links) {
    leave(from, to);
    leave(to, from);
  }
  for (const [group, disc] of discs.entries()) {
    const calls = links.filter(({ from, to }) => discOf(from) === disc && discOf(to) === disc);
    spreadInDisc(
      bodies.filter((_, at) => discOf(at) === disc),
      calls.map(({ from, to }) => [bodies[from], bodies[to]] as [Body, Body]),
      disc.r,
      { ...(names.titles[group] as UnplacedLabel), x: 0, y: -disc.r },
    );
  }
  return bodies.map(({ x, y, r }, at) => ({ x: rounded(x + discOf(at).x), y: rounded(y + discOf(at).y), r }));
}

/** The first few marked names are shown even if they cover a circle. */
const MAX_COVERING = 8;

function labelsOf(layout: Omit<Layout, 'labels'>, circles: Circle[], { wanted, titles }: Names): Label[] {
  const { nodes, groups, width, height } = layout;
  const placer = new LabelPlacer({ x: width / 2, y: height / 2, width: width - 6, height }, circles);
  for (const [at, disc] of [...groups.entries()].sort(([, a], [, b]) => b.r - a.r))
    placer.onDisc(titles[at] as UnplacedLabel, disc);
  for (const [place, name] of wanted.entries()) {
    const others = groups.flatMap(({ x, y, r }, at) =>
      at === nodes[name.of]?.group ? [] : { x, y, r: r - 3 },
    );
    placer.besideCircle(
      name,
      circles[name.of] as Circle,
      others,
      name.kind === 'marked' && place < MAX_COVERING,
    );
  }
  return placer.placed.map((label) => ({ ...label, x: rounded(label.x), y: rounded(label.y) }));
}

/** Without `given`, the picture is as high as its discs need. */
export function layOut(network: Network, width: number, given?: number): Layout {
  const edges = EDGE.top + EDGE.bottom;
  const frame = {
    width: width - 2 * EDGE.side,
    height: given === undefined ? (isNarrow(width) ? 1.05 : 0.78) * width : given - edges,
    gap: isNarrow(width) ? 7 : 12,
  };
  const names = namesOf(network, frame.width * frame.height);
  const { discs: centred, scale } = discsOf(network, frame, names);
  const [left, right] = extent(centred.flatMap(({ x, r }) => [x - r, x + r]));
  const [top, bottom] = extent(centred.flatMap(({ y, r }) => [y - r, y + r]));
  const height = given ?? Math.ceil(bottom - top + edges);
  const discs = centred.map(({ x, y, r }) => ({
    x: rounded(x + (width - left - right) / 2),
    y: rounded(y + (height - top - bottom + EDGE.top - EDGE.bottom) / 2),
    r: rounded(r),
  }));
  const radii = network.nodes.map(({ size }) => rounded(Math.max(MIN_RADIUS, scale * Math.sqrt(size))));
  const circles = circlesOf(network, radii, discs, names);
  const layout = {
    ...network,
    width,
    height,
    scale,
    gap: frame.gap,
    groups: network.groups.map((group, at) => ({ ...group, ...(discs[at] as Circle) })),
    nodes: network.nodes.map((node, at) => ({ ...node, ...(circles[at] as Circle), r: radii[at] as number })),
  };
  return { ...layout, labels: labelsOf(layout, circles, names) };
}
