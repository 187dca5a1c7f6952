// Draws a seeded sample whose mean chance of being solved is close to a target rate. Each item is weighted by e^(tilt *
// chance). This differs from plain random selection as little as the target allows, so the sample stays varied.
import { hashBytes } from '../core/hash.js';
import { mean } from '../stats/moments.js';

export interface PoolItem {
  id: string;
  group: string;
  chance: number;
}

export interface Draw {
  count: number;
  maxPerGroup: number;
  seed: number;
}

/** A target counts as reachable within this distance, because each problem changes the mean by a discrete step. */
export const TOLERANCE = 0.02;

const MAX_TILT = 1e9;

export const meanChance = (items: readonly PoolItem[]): number => mean(items.map(({ chance }) => chance));

/**
 * Returns the sample nearest to the target, and the lowest and highest mean chance that a sample of this size can have.
 */
export function tiltedSample<T extends PoolItem>(
  pool: readonly T[],
  target: number,
  { count, maxPerGroup, seed }: Draw,
): { chosen: T[]; least: number; most: number } {
  const entries = pool.map((item) => {
    const uniform = (Number.parseInt(hashBytes(`${seed}\n${item.id}`).slice(0, 12), 16) + 0.5) / 2 ** 48;
    return { item, luck: -Math.log(-Math.log(uniform)) };
  });
  const draw = (tilt: number): T[] => {
    entries.sort((a, b) => tilt * (b.item.chance - a.item.chance) + b.luck - a.luck);
    const [chosen, taken]: [T[], Map<string, number>] = [[], new Map()];
    for (const { item } of entries) {
      if (chosen.length === count) break;
      const used = taken.get(item.group) ?? 0;
      if (used >= maxPerGroup) continue;
      taken.set(item.group, used + 1);
      chosen.push(item);
    }
    return chosen;
  };
  const ends = [draw(-MAX_TILT), draw(MAX_TILT)] as [T[], T[]];
  const [least, most] = ends.map(meanChance) as [number, number];
  let [low, high] = [-Math.asinh(MAX_TILT), Math.asinh(MAX_TILT)];
  for (let step = 0; step < 30; step++) {
    const middle = (low + high) / 2;
    const chosen = draw(Math.sinh(middle));
    if (meanChance(chosen) < target) [low, ends[0]] = [middle, chosen];
    else [high, ends[1]] = [middle, chosen];
  }
  const miss = (items: T[]): number => Math.abs(meanChance(items) - target);
  return { chosen: miss(ends[0]) < miss(ends[1]) ? ends[0] : ends[1], least, most };
}
