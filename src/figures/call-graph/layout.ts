// Gives every circle, disc and name of a call graph its place. The same network always gets the same picture.
import { groupBy, sum } from '../../core/collections.js';
import { extent } from '../../stats/moments.js';
import { isNarrow } from '../charts/frame.js';
import { placeDiscs } from './discs.js';
import { type Body, spreadInDisc } from './inside.js';
import { type Label, LabelPlacer, labelOf, type UnplacedLabel } from './labels.js';
import type { GraphNode, Group, Link, Network } from './network.js';
import { type Circle, rounded, toward } from './shapes.js';

export interface Layout extends Network {
  width: number;
  height: number;
  groups: (Group & Circle)[];
  nodes: (GraphNode & Circle)[];
  labels: Label[];
  /** The least space between two discs. */
  gap: number;
  /** A circle's radius is this times the square root of its size. */
  scale: number;
}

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

export function layOut(network: Network, width: number): Layout {
  const { nodes, groups, links } = network;
  const isSmall = isNarrow(width);
  const frame = {
    width: width - 2 * EDGE.side,
    height: (isSmall ? 1.05 : 0.78) * width,
    gap: isSmall ? 7 : 12,
  };
  const area = frame.width * frame.height;
  const order = byImportance(network);
  const names = nodes.map(({ label, isMarked }) => labelOf(label, isMarked ? 'marked' : 'node', 6));
  const areaOf = ({ width: across, height }: UnplacedLabel): number => across * height;
  const isCrowded = nodes.length > area / 1000;
  let room = SHARE.names * area * (isCrowded ? 0.55 : 1);
  // Overloads share their name, and only the first of them shows it.
  const nameable = [...groupBy(order, (at) => `${nodes[at]?.path} ${nodes[at]?.name}`).values()].flatMap((same) =>
    same.filter((at, place) => place === 0 || nodes[at]?.isMarked),
  );
  const named = new Set(nameable.filter((at) => (room -= areaOf(names[at] as UnplacedLabel)) > 0));
  const titles = groups.map(({ label }) => labelOf(label, 'group', 6));

  // First find how much room each group wants. The discs then grow or shrink together until they fill the frame.
  const sizes = nodes.map(({ size }) => size);
  const wanted = Math.min(
    Math.sqrt((SHARE.circles * area) / Math.PI / sum(sizes)),
    ((isSmall ? 11 : 17) * (network.unit === 'function' ? 1 : 1.4)) / Math.sqrt(extent(sizes)[1]),
  );
  const margin = Math.min(14, 0.26 * Math.sqrt(area / nodes.length));
  const members = groups.map((_, group) => [...nodes.keys()].filter((at) => nodes[at]?.group === group));
  const needOf = (at: number): number =>
    (wanted * Math.sqrt(sizes[at] ?? 0) + margin + (nodes[at]?.isMarked ? RING : 0)) ** 2 +
    (named.has(at) ? areaOf(names[at] as UnplacedLabel) / Math.PI : 0);
  const radii = members.map((own) => 2 + Math.sqrt(sum(own.map(needOf)) / 0.8));
  const placed = placeDiscs(radii, linksOfGroups(network), frame);
  const scale = wanted * Math.min(1, (1.1 * (placed[0]?.r ?? 1)) / (radii[0] ?? 1));

  const [left, right] = extent(placed.flatMap(({ x, r }) => [x - r, x + r]));
  const [top, bottom] = extent(placed.flatMap(({ y, r }) => [y - r, y + r]));
  const discs = placed.map(({ x, y, r }) => ({
    x: rounded(x + (width - left - right) / 2),
    y: rounded(y - top + EDGE.top),
    r: rounded(r),
  }));
  const radiusOf = (size: number): number => rounded(Math.max(MIN_RADIUS, scale * Math.sqrt(size)));
  const bodies = nodes.map(({ size, isMarked }, at) => {
    const label = named.has(at) ? names[at] : undefined;
    return { r: radiusOf(size) + (isMarked ? RING : 0), label, exits: [] } as unknown as Body;
  });
  const discOf = (at: number): Circle => discs[nodes[at]?.group ?? 0] as Circle;
  const inner = groups.map((): [Body, Body][] => []);
  for (const { from, to } of links) {
    if (discOf(from) === discOf(to))
      inner[nodes[from]?.group ?? 0]?.push([bodies[from] as Body, bodies[to] as Body]);
    else
      for (const [own, other] of [
        [from, to],
        [to, from],
      ] as const) {
        const exit = toward(discOf(own), discOf(other), discOf(own).r);
        bodies[own]?.exits.push({ x: exit.x - discOf(own).x, y: exit.y - discOf(own).y });
      }
  }
  for (const [group, own] of members.entries())
    spreadInDisc(
      own.map((at) => bodies[at] as Body),
      inner[group] ?? [],
      discs[group]?.r ?? 0,
      { ...(titles[group] as UnplacedLabel), x: 0, y: -(discs[group]?.r ?? 0) },
    );
  const circles = bodies.map(({ x, y, r }, at) => ({
    x: rounded(x + discOf(at).x),
    y: rounded(y + discOf(at).y),
    r,
  }));

  const height = Math.ceil(bottom - top + EDGE.top + EDGE.bottom);
  const placer = new LabelPlacer({ x: width / 2, y: height / 2, width: width - 2, height }, circles);
  for (const [at, disc] of [...discs.entries()].sort(([, a], [, b]) => b.r - a.r))
    placer.onDisc(titles[at] as UnplacedLabel, disc);
  for (const at of nameable.slice(0, 1.6 * named.size)) {
    const others = discs.flatMap((disc) => (disc === discOf(at) ? [] : { ...disc, r: disc.r - 3 }));
    const mayCover = Boolean(nodes[at]?.isMarked) && order.indexOf(at) < 8;
    placer.besideCircle(names[at] as UnplacedLabel, circles[at] as Circle, others, mayCover);
  }
  return {
    ...network,
    width,
    height,
    scale,
    gap: frame.gap,
    groups: groups.map((group, at) => ({ ...group, ...(discs[at] as Circle) })),
    nodes: nodes.map((node, at) => ({ ...node, ...(circles[at] as Circle), r: radiusOf(node.size) })),
    labels: placer.placed.map((label) => ({ ...label, x: rounded(label.x), y: rounded(label.y) })),
  };
}
