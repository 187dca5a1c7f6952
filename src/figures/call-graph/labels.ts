// Places names beside circles and discs. A name that finds no free place is left out.
import { textWidth } from '../text.js';
import type { Label } from './places.js';
import { type Box, type Circle, distance, overlap, touches } from './shapes.js';

export const LABEL_SIZE = 6;

export type UnplacedLabel = Omit<Label, 'x' | 'y'>;

const MAX_CHARACTERS = 30;
/** How much wider than regular text bold text is, at most. */
const BOLD = 1.14;

export function labelOf(name: string, kind: Label['kind'], of: number): UnplacedLabel {
  const all = [...name];
  const text = all.length > MAX_CHARACTERS ? `${all.slice(0, 12).join('')}…${all.slice(-17).join('')}` : name;
  const width = textWidth(text, LABEL_SIZE) * (kind === 'node' ? 1 : BOLD) + (kind === 'group' ? 4 : 2);
  return { text, kind, of, width, height: LABEL_SIZE + (kind === 'group' ? 3 : 1.2) };
}

/** Directions from a circle, the best first: below, above, to each side, and then partly below. */
const BESIDE = [90, 270, 0, 180, 70, 110];
/** The same for a disc: from its top, down both sides. */
const ON_RIM = [270, 260, 280, 245, 295, 90, 75, 105, 230, 310, 60, 120];

/** The label, just outside the circle in this direction. */
function beside(label: UnplacedLabel, { x, y, r }: Circle, degrees: number): Label {
  const [dx, dy] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const side = (part: number): number => Math.max(-1, Math.min(1, 1.5 * part));
  return {
    ...label,
    x: x + dx * r + (side(dx) * label.width) / 2,
    y: y + dy * r + (side(dy) * label.height) / 2,
  };
}

export class LabelPlacer {
  readonly placed: Label[] = [];

  constructor(
    private readonly frame: Box,
    private readonly circles: Circle[],
  ) {}

  /** Takes the first place that is in the frame, and touches no other label and none of `obstacles`. */
  #take(places: Label[], obstacles: Circle[]): boolean {
    const { x, y, width, height } = this.frame;
    const free = places.find(
      (place) =>
        Math.abs(place.x - x) <= (width - place.width) / 2 &&
        Math.abs(place.y - y) <= (height - place.height) / 2 &&
        !this.placed.some((other) => overlap(place, other)) &&
        !obstacles.some((circle) => touches(place, circle)),
    );
    if (free) this.placed.push(free);
    return free !== undefined;
  }

  /**
   * The name keeps clear of the other circles and discs, so that it clearly belongs to this circle. With `mayCover`, a
   * name that has no such place may be written over them, but never over another name.
   */
  besideCircle(label: UnplacedLabel, circle: Circle, otherDiscs: Circle[], mayCover: boolean): void {
    const places = BESIDE.map((degrees) => beside(label, { ...circle, r: circle.r + 0.3 }, degrees));
    const near = this.circles
      .filter((other) => other !== circle && distance(other, circle) < label.width + 50)
      .map((other) => ({ ...other, r: other.r + 0.8 }));
    if (!this.#take(places, [...near, ...otherDiscs]) && mayCover) this.#take(places, []);
  }

  /** The name lies across the rim. */
  onDisc(label: UnplacedLabel, disc: Circle): void {
    const rim = { ...disc, r: disc.r - label.height / 2 };
    this.#take(
      ON_RIM.map((degrees) => beside(label, rim, degrees)),
      this.circles,
    );
  }
}
