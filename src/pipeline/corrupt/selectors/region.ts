// Selects a region for one problem: about N lines around a function, or its whole module or package.
import { sum } from '../../../core/collections.js';
import type { Rejection } from '../../../corruptions/rejection.js';
import { type PreparedRepo, targetOf } from '../prepared-repo.js';
import type { Region } from '../recipe.js';
import { regionGrower } from './grow.js';
import { type Unit, unitsOf } from './region-units.js';
import type { Selection } from './selector.js';

/** How far a region's size may be from --lines, as a share of it. */
const TOLERANCE = 0.25;

export interface SelectedRegion extends Selection {
  units: ReadonlySet<Unit>;
  lines: number;
}

export interface RegionSelector {
  select(id: string): SelectedRegion | Rejection;
  /** The lines of code in all the bodies that can be removed. */
  repoLines: number;
}

const linesOf = (units: Unit[]): number => sum(units.map((unit) => unit.lines));

/** True if more than half of the smaller region's lines are also in the other region. */
export const mostlyOverlap = (one: SelectedRegion, other: SelectedRegion): boolean =>
  2 * linesOf([...one.units].filter((unit) => other.units.has(unit))) > Math.min(one.lines, other.lines);

export const isTooSmall = (repoLines: number, { lines = 0 }: Region): boolean =>
  repoLines < (1 - TOLERANCE) * lines;

export async function regionSelector(repo: PreparedRepo, region: Region): Promise<RegionSelector> {
  const { all, byId } = await unitsOf(repo);
  const grow = regionGrower(all);
  const repoLines = linesOf(all);

  const unitsAround = (id: string): Unit[] | Rejection => {
    const { lines, scope } = region;
    if (lines === undefined) {
      const { path } = targetOf(repo, id);
      const whole = all.filter((unit) => scope === 'package' || unit.path === path);
      return whole.length ? whole : 'unchanged';
    }
    if (isTooSmall(repoLines, region)) return 'repo_too_small';
    const seed = byId.get(id);
    if (!seed) return 'unchanged';
    const grown = grow(seed, lines);
    return Math.abs(linesOf(grown) - lines) > TOLERANCE * lines ? 'wrong_size' : grown;
  };

  const select = (id: string): SelectedRegion | Rejection => {
    const found = unitsAround(id);
    if (typeof found === 'string') return found;
    const units = new Set(found);
    const seed = byId.get(id) ?? (found[0] as Unit);
    const others = all.filter((unit) => unit !== seed && units.has(unit));
    return {
      targets: [seed, ...others].map((unit) => targetOf(repo, unit.id)),
      relation: 'region',
      dropsPrivate: region.dropsPrivate,
      units,
      lines: linesOf(found),
    };
  };
  return { select, repoLines };
}
