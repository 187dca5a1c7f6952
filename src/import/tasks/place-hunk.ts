// Finds a hunk in a file that may be months older than the one it was made from.
import { diffArrays } from 'diff';
import { groupBy } from '../../core/collections.js';
import type { PatchHunk } from './patch.js';

/** For each old line of a hunk, its line in the file, from 1. Undefined where the file lacks it. */
export type Alignment = (number | undefined)[];

/** Lines that may have come or gone around a hunk. */
const SLACK = 12;
/** A line that occurs once in the file weighs 1. */
const LEAST_WEIGHT = 1;
/** A line that is everywhere proposes no place. */
const COMMON = 50;

/** A formatter's changes of quotes, spaces and trailing commas do not make another line. */
const plain = (line: string): string => line.replace(/\s+/g, '').replaceAll('"', "'").replace(/,$/, '');

export class HunkFinder {
  private readonly keys: string[];
  private readonly places: Map<string, number[]>;

  constructor(readonly lines: string[]) {
    this.keys = lines.map(plain);
    this.places = groupBy(this.keys.keys(), (at) => this.keys[at] as string);
  }

  /** Whether the hunk stands, to the byte, where it says. */
  holds({ start, old }: PatchHunk): boolean {
    return old.every((line, at) => this.lines[start - 1 + at] === line);
  }

  /** Undefined where no place is clearly the best. */
  find(hunk: PatchHunk): Alignment | undefined {
    if (this.holds(hunk)) return hunk.old.map((_, at) => hunk.start + at);
    const old = hunk.old.map(plain);
    const starts = new Set(
      old.flatMap((key, at) => {
        const places = this.weightOf(key) * COMMON >= 1 ? (this.places.get(key) as number[]) : [];
        return places.map((place) => place - at);
      }),
    );
    const fits = [...starts].map((start) => this.fit(old, start, hunk.heading));
    const [best, ...others] = fits.sort((a, b) => b.weight - a.weight);
    if (!best || (best.weight < LEAST_WEIGHT && best.alignment.includes(undefined))) return undefined;
    const taken = new Set(best.alignment);
    const elsewhere = others.find(({ alignment }) => alignment.every((line) => !line || !taken.has(line)));
    return elsewhere && elsewhere.weight > best.weight - 1e-9 ? undefined : best.alignment;
  }

  private weightOf(key: string): number {
    const places = this.places.get(key);
    return places && /\w{2}|.{8}/.test(key) ? 1 / places.length : 0;
  }

  /** Whether the nearest line above that is like the heading is the heading. */
  private isUnder(heading: string, line: number): boolean {
    const [, keyword, name] = /^(?:async )?(def|class) (\w+)/.exec(heading) ?? [];
    if (!name) return false;
    const opening = new RegExp(`^\\s*(?:async )?${keyword} (\\w+)`);
    const above = this.lines.findLast((text, at) => at < line - 1 && opening.test(text));
    return opening.exec(above ?? '')?.[1] === name;
  }

  private fit(old: string[], start: number, heading: string): { alignment: Alignment; weight: number } {
    const isWhole = old.every((key, at) => this.keys[start + at] === key);
    const from = Math.max(0, isWhole ? start : start - SLACK);
    const window = this.keys.slice(from, start + old.length + (isWhole ? 0 : SLACK));
    const alignment: Alignment = [];
    let [line, weight] = [from + 1, 0];
    for (const { added, removed, value } of diffArrays(old, window)) {
      for (const key of value) {
        // Blank lines and lone brackets match anywhere, so they anchor nothing unless all the rest matches too.
        const isAnchor = !added && !removed && (isWhole || this.weightOf(key) > 0);
        if (!added) alignment.push(isAnchor ? line : undefined);
        if (isAnchor) weight += this.weightOf(key);
        if (!removed) line++;
      }
    }
    const first = alignment.find((anchor) => anchor !== undefined);
    return { alignment, weight: weight + (first && this.isUnder(heading, first) ? 0.5 : 0) };
  }
}
