// Places a disc for each group, so that the discs fill the picture and groups that call each other are close.
import { forceCollide, forceLink, forceManyBody, forceSimulation } from 'd3-force';
import { sum } from '../../core/collections.js';
import { seededOrder } from '../../core/random.js';
import type { Link } from './network.js';
import { type Circle, distance } from './shapes.js';

export interface Frame {
  width: number;
  height: number;
  /** The space between two discs. */
  gap: number;
}

/** A simulation can get stuck in a poor arrangement, so we keep the best of several. */
const TRIES = 6;
/** The share of the picture that the discs cover at first. They shrink until they fit. */
const FULL = 0.8;
/** The discs of a graph with few functions grow only this much, and the picture gets lower instead. */
const MAX_GROWTH = 1.25;

function arrange(radii: number[], links: Link[], { width, height, gap }: Frame, seed: number): Circle[] {
  const discs = radii.map((r) => ({ r }) as Circle);
  const order = seededOrder([...discs.keys()], seed, String).map((at) => discs[at] as Circle);
  const most = Math.max(1, ...links.map(({ calls }) => calls));
  const pulls = forceLink(
    links.map(({ from, to, calls }) => ({
      source: discs[from] as Circle,
      target: discs[to] as Circle,
      calls,
    })),
  )
    .distance(({ source, target }) => source.r + target.r)
    .strength(({ calls }) => (0.5 * calls) / most);
  const simulation = forceSimulation(order).stop().force('calls', pulls).force('apart', forceManyBody());
  simulation.tick(40).force('apart', null).alphaDecay(0.04);
  let scale = Math.min(
    MAX_GROWTH,
    Math.sqrt((FULL * width * height) / sum(radii.map((r) => Math.PI * r * r))),
    Math.min(width, height) / (2 * Math.max(...radii)),
  );
  const collide = (): boolean =>
    discs.some((a, at) => discs.slice(0, at).some((b) => distance(a, b) < a.r + b.r + 0.8 * gap));
  const within = (value: number, limit: number): number => Math.max(-limit, Math.min(limit, value));
  do {
    for (const [at, disc] of discs.entries()) disc.r = scale * (radii[at] as number);
    simulation.force('collide', forceCollide<Circle>(({ r }) => r + gap / 2).iterations(2));
    for (let step = 0; step < 15; step++) {
      for (const disc of discs) {
        disc.x *= 1 - 0.06 * simulation.alpha();
        disc.y *= 1 - 0.12 * simulation.alpha();
      }
      simulation.tick();
      for (const disc of discs) {
        disc.x = within(disc.x, width / 2 - disc.r);
        disc.y = within(disc.y, height / 2 - disc.r);
      }
    }
    scale *= 0.98;
  } while (collide() && scale > 0.05);
  return discs.map(({ x, y, r }) => ({ x, y, r }));
}

/** The discs keep the proportions of `radii`. Their coordinates start from the centre of the picture. */
export function placeDiscs(radii: number[], links: Link[], frame: Frame): Circle[] {
  const calls = sum(links.map((link) => link.calls)) || 1;
  const meritOf = (discs: Circle[]): number => {
    const lengths = links.map(
      (one) => one.calls * distance(discs[one.from] as Circle, discs[one.to] as Circle),
    );
    return Math.log(discs[0]?.r ?? 1) - (0.7 * sum(lengths)) / calls / frame.width;
  };
  return Array.from({ length: TRIES }, (_, seed) => arrange(radii, links, frame, seed)).reduce(
    (best, next) => (meritOf(next) > meritOf(best) ? next : best),
  );
}
