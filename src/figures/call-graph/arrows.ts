// The arrows of a call graph. The calls between two discs share one route, which goes around the other discs, so they
// form a cable and cover no names. The explorer's page imports this file, so it must not use Node's modules.
import type { Link } from './network.js';
import type { Layout } from './places.js';
import { type Circle, distance, type Point, toward } from './shapes.js';

/** The length of one step of a route. */
const STEP = 5;
const ROUNDS = 36;

const middle = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** How far `point` is to the right of the line from `from` to `to`. */
const sideOf = (from: Point, to: Point, point: Point): number =>
  ((to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x)) / (distance(from, to) || 1);

/** The same line, with its points one step apart. */
function evenlySpaced(line: Point[]): Point[] {
  const spaced = line.slice(0, 1);
  for (const point of line)
    while (distance(spaced.at(-1) as Point, point) >= STEP)
      spaced.push(toward(spaced.at(-1) as Point, point, STEP));
  return [...spaced, ...line.slice(-1)];
}

/** Like a rubber band between the two centres, which the other discs push aside. It starts and ends on the rims. */
function routeOf(from: Circle, to: Circle, { groups, gap }: Layout): Point[] {
  const others = groups.filter((disc) => disc !== from && disc !== to);
  const pushedOut = (point: Point, growth: number): Point =>
    others.reduce((moved, disc) => {
      const reach = growth * (disc.r + gap / 2);
      if (Math.abs(moved.x - disc.x) > reach || distance(moved, disc) > reach) return moved;
      return toward(disc, moved, reach);
    }, point);
  let points: Point[] = [from, to];
  // The discs grow slowly from their centres, so that none slips between two points of the band.
  for (let round = 1; round <= ROUNDS; round++)
    points = evenlySpaced(points).map((point, at, all) => {
      const [before, after] = [all[at - 1], all[at + 1]];
      if (!before || !after) return point;
      return pushedOut(middle(point, middle(before, after)), Math.min(1, (1.5 * round) / ROUNDS));
    });
  const outside = points.filter((point) => distance(point, from) > from.r && distance(point, to) > to.r);
  const bends = outside.slice(1, -1).filter((_, at) => at % 3 === 2);
  return [toward(from, outside[0] ?? to, from.r - 3), ...bends, toward(to, outside.at(-1) ?? from, to.r - 3)];
}

/** An SVG path to stroke: a smooth line that bends toward each of `bends`, with a head at the callee. */
export function arrowPath(from: Circle, to: Circle, bends: Point[], head = 2.4): string {
  const text = ({ x, y }: Point): string => `${x.toFixed(1)},${y.toFixed(1)}`;
  const free = bends.filter((bend) => distance(bend, from) > from.r + 1 && distance(bend, to) > to.r + 2);
  const tip = toward(to, free.at(-1) ?? from, to.r + 0.5);
  const curves = free.map((bend, at) => {
    const next = free[at + 1];
    return `Q${text(bend)} ${text(next ? middle(bend, next) : tip)}`;
  });
  const wing = (side: number): string => text(toward(tip, to, -head, 0.42 * side * head));
  const start = toward(from, free[0] ?? to, from.r);
  return `M${text(start)}${curves.join('') || `L${text(tip)}`}M${wing(1)}L${text(tip)}L${wing(-1)}`;
}

/** Returns a function that gives the arrow of a link. An arrow is wider if it stands for more calls. */
export function arrowsIn(layout: Layout): (link: Link, isBold?: boolean) => { path: string; width: number } {
  const routes = new Map<string, Point[]>();
  return (link, isBold = false) => {
    const [from, to] = [link.from, link.to].map((at) => layout.nodes[at]) as [
      Layout['nodes'][0],
      Layout['nodes'][0],
    ];
    const width = Number(Math.min(1.8, (isBold ? 0.6 : 0.25) + 0.15 * Math.sqrt(link.calls)).toFixed(2));
    const arrow = (bends: Point[]) => ({ path: arrowPath(from, to, bends, 1.8 + 1.2 * width), width });
    if (from.group === to.group)
      return arrow([toward(from, to, distance(from, to) / 2, -distance(from, to) / 7)]);
    const [own, other] = [layout.groups[from.group], layout.groups[to.group]] as [Circle, Circle];
    const key = `${from.group} ${to.group}`;
    const route = routes.get(key) ?? routeOf(own, other, layout);
    routes.set(key, route);
    // Each arrow has its own lane in the cable, on the side on which its two ends lie.
    const lane = 0.2 * layout.gap * (sideOf(own, other, from) / own.r + sideOf(own, other, to) / other.r);
    return arrow(route.map((point, at) => toward(point, route[at + 1] ?? other, 0, lane)));
  };
}
