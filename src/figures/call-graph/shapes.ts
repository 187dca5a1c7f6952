// The geometry of a call graph, in points. The explorer's page imports this file, so it must not use Node's modules.
export interface Point {
  x: number;
  y: number;
}

export interface Circle extends Point {
  r: number;
}

/** `x` and `y` are its centre. */
export interface Box extends Point {
  width: number;
  height: number;
}

export const rounded = (value: number): number => Math.round(100 * value) / 100;

export const distance = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

export const nearestIn = (box: Box, { x, y }: Point): Point => ({
  x: Math.max(box.x - box.width / 2, Math.min(box.x + box.width / 2, x)),
  y: Math.max(box.y - box.height / 2, Math.min(box.y + box.height / 2, y)),
});

export const touches = (box: Box, circle: Circle): boolean =>
  distance(nearestIn(box, circle), circle) < circle.r;

export const overlap = (a: Box, b: Box): boolean =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

/** The point that is `ahead` of `from` in the direction of `to`, and `aside` to the right of that line. */
export function toward(from: Point, to: Point, ahead: number, aside = 0): Point {
  const length = distance(from, to) || 1;
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  return { x: from.x + ahead * dx - aside * dy, y: from.y + ahead * dy + aside * dx };
}
