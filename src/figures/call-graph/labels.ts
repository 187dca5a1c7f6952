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

/** The places of a name, the best first: below its circle, above, and to each side. */
function besides(label: UnplacedLabel, { x, y, r }: Circle): Label[] {
  const [across, down] = [r + 0.3 + label.width / 2, r + 0.3 + label.height / 2];
  const offsets = [
    [0, down],
    [0, -down],
    [across, 0],
    [-across, 0],
  ] as const;
  return offsets.map(([dx, dy]) => ({ ...label, x: x + dx, y: y + dy }));
}

/** The places of a disc's name on its rim, in degrees from the top. */
const ON_RIM = [0, -10, 10, -25, 25, 180, 165, 195, -40, 40, 150, 210];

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
    const places = besides(label, circle);
    const near = this.circles
      .filter((other) => other !== circle && distance(other, circle) < label.width + 50)
      .map((other) => ({ ...other, r: other.r + 0.8 }));
    if (!this.#take(places, [...near, ...otherDiscs]) && mayCover) this.#take(places, []);
  }

  /** The name lies across the rim. If the whole name has no room, its last part may have. */
  onDisc(label: UnplacedLabel, { x, y, r }: Circle): void {
    const short = labelOf(label.text.replace(/^.*\.(?!py$)/, ''), label.kind, label.of);
    const places = [label, short].flatMap((name) =>
      ON_RIM.map((degrees) => {
        const angle = (degrees * Math.PI) / 180;
        return { ...name, x: x + (r + name.width / 4) * Math.sin(angle), y: y - r * Math.cos(angle) };
      }),
    );
    this.#take(places, this.circles);
  }
}
