// Finds a hunk in a version of the file that may be months older than the version that the patch was made for.
import { diffArrays } from 'diff';
import { groupBy } from '../../core/collections.js';
import type { PatchHunk } from './patch.js';

/** For each old line of a hunk, its line in the file, from 1. Undefined where the file lacks it. */
export type Alignment = (number | undefined)[];

/** How many lines may have been added or removed around a hunk. */
const SLACK = 12;
/** The minimum weight of a partial match. A line that occurs N times in the file has the weight 1/N. */
const LEAST_WEIGHT = 1;
/** A line that occurs more often than this is not used to find candidate positions. */
const COMMON = 50;

/** Normalises a line, so that a formatter's changes to quotes, spaces and trailing commas are ignored. */
const plain = (line: string): string => line.replace(/\s+/g, '').replaceAll('"', "'").replace(/,$/, '');

export class HunkFinder {
  private readonly keys: string[];
  private readonly places: Map<string, number[]>;

  constructor(readonly lines: string[]) {
    this.keys = lines.map(plain);
    this.places = groupBy(this.keys.keys(), (at) => this.keys[at] as string);
  }

  /** Whether the hunk matches the file exactly at the line number that the hunk gives. */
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

  /** Whether the nearest `def` or `class` above `line` is the one that the heading names. */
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
        // Blank lines and single brackets match anywhere, so they count only if all the other lines match too.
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
