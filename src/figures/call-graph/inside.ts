// Spreads the circles of one group over its disc. Circles that call each other are close, and the most important
// ones keep room below them for their names.
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { sum } from '../../core/collections.js';
import {
  type Box,
  type Circle,
  distance,
  nearestIn,
  overlap,
  type Point,
  touches,
  toward,
} from './shapes.js';

export interface Body extends Circle {
  /** The size of its label, if room is kept for that. */
  label: Pick<Box, 'width' | 'height'> | undefined;
  /** The places on the rim, from the disc's centre, at which its calls to and from other groups pass. */
  exits: Point[];
}

/** The share of the disc that the circles cover, with the space around each. */
const COVER = 0.8;
const STEPS = { untangle: 40, spread: 70, even: 50, clear: 40, settle: 10 };

const boxOf = ({ x, y, r, label }: Body): Box | undefined =>
  label && { ...label, x, y: y + r + label.height / 2 };

/** The widest margin around each circle at which they all still fit. */
function marginFor(bodies: Body[], radius: number): number {
  const labels = sum(bodies.map(({ label }) => (label ? label.width * label.height : 0)));
  const covered = (margin: number): number =>
    labels / 2 + sum(bodies.map(({ r }) => Math.PI * (r + margin) ** 2));
  let margin = 0.4;
  while (covered(margin + 0.1) < COVER * Math.PI * radius ** 2) margin += 0.1;
  return margin;
}

function clearLabels(bodies: Body[]): void {
  for (const owner of bodies) {
    const box = boxOf(owner);
    if (!box) continue;
    for (const other of bodies) {
      if (other === owner || Math.abs(other.y - box.y) > other.r + 2 * box.height) continue;
      const near = nearestIn(box, other);
      const depth = other.r + 2 - distance(near, other);
      const otherBox = boxOf(other);
      const push =
        depth > 0
          ? toward(other, distance(near, other) > 0 ? near : { x: other.x, y: box.y + 0.01 }, -depth / 2)
          : otherBox &&
            overlap(box, otherBox) && { x: other.x, y: other.y + (otherBox.y > box.y ? 0.5 : -0.5) };
      if (!push) continue;
      owner.x -= (push.x - other.x) / 2;
      owner.y -= (push.y - other.y) / 2;
      Object.assign(other, push);
    }
  }
}

/** Moves the bodies. Their coordinates start from the centre of the disc. `title` is the box of the disc's own name. */
export function spreadInDisc(bodies: Body[], calls: [Body, Body][], radius: number, title: Box): void {
  const margin = marginFor(bodies, radius);
  const centre = { x: 0, y: 0 };
  const run = (steps: number, after?: (all: Body[]) => void): void => {
    for (let step = 0; step < steps; step++) {
      simulation.tick();
      after?.(bodies);
      for (const body of bodies) {
        const limit = Math.max(0, radius - body.r - Math.max(1.5, 0.7 * margin));
        if (distance(centre, body) > limit) Object.assign(body, toward(centre, body, limit));
        if (touches(title, { ...body, r: body.r + 1 })) body.y = title.y + title.height / 2 + body.r + 1;
      }
    }
  };
  const target = (axis: 'x' | 'y') => (body: Body) =>
    sum(body.exits.map((exit) => exit[axis])) / (body.exits.length + 2);
  const pull = ({ exits }: Body): number => (exits.length ? 0.06 : 0.03);
  const links = forceLink(calls.map(([source, target]) => ({ source, target }))).distance(
    (link) => link.source.r + link.target.r + 2 * margin,
  );
  const simulation = forceSimulation(bodies)
    .stop()
    .alphaDecay(0.035)
    .force('calls', links)
    .force('x', forceX(target('x')).strength(pull))
    .force('y', forceY(target('y')).strength(pull))
    .force('apart', forceManyBody().strength((-0.1 * radius ** 2) / bodies.length));
  // At first the circles may pass through each other.
  run(STEPS.untangle);
  const keepApart = (space: number): unknown =>
    simulation.force('collide', forceCollide<Body>(({ r }) => r + space).strength(0.8));
  keepApart(margin);
  run(STEPS.spread, clearLabels);
  // Last, only circles that still touch are moved.
  for (const name of ['apart', 'calls', 'x', 'y']) simulation.force(name, null);
  run(STEPS.even, clearLabels);
  keepApart(0.5);
  run(STEPS.clear, clearLabels);
  run(STEPS.settle);
}
