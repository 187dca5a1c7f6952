// Grows a region from one function. The order in which functions join does not depend on the size that was asked for,
// so a smaller region is always a part of a larger one.
import { groupBy } from '../../../core/collections.js';
import { compareText } from '../../../core/hash.js';
import type { Unit } from './region-units.js';

/** What ties a function to the region. A share is the part of its callers, or callees, that is in the region. */
const PULL = { called: 3, callerShare: 5, calls: 1.5, calleeShare: 1.5, sameClass: 2, sameFile: 1 };
/** A function that no test runs adds lines that are never graded. */
const UNTESTED = 0.25;
/** A function waits if it is longer than this and than half of the region, so that the size rises in small steps. */
const STEP_LINES = 20;

interface Ties {
  callers: number;
  callees: number;
  /** The pull of its class and its file. */
  place: number;
  /** The size of the region when the function first touched it. */
  since: number;
}

function pullOf(unit: Unit, { callers, callees, place }: Ties, lines: number): number {
  const pull =
    (callers && PULL.called + (PULL.callerShare * callers) / unit.callers.size) +
    (callees && PULL.calls + (PULL.calleeShare * callees) / unit.callees.size) +
    place;
  const fit = Math.min(1, Math.max(STEP_LINES, lines / 2) / unit.lines);
  return pull * fit ** 2 * (unit.isTested ? 1 : UNTESTED);
}

function sharedFolders(one: string, other: string): number {
  const [a, b] = [one.split('/'), other.split('/')];
  return a.findIndex((name, at) => name !== b[at]);
}

/** Returns a function that gives the region around `seed` whose size is nearest to `wanted` lines. */
export function regionGrower(units: Unit[]): (seed: Unit, wanted: number) => Unit[] {
  const inClass = groupBy(units, (unit) => unit.owner);
  const inFile = groupBy(units, (unit) => unit.path);
  return (seed, wanted) => {
    const region = new Set<Unit>();
    const near = new Map<Unit, Ties>();
    const entered = new Set<string>();
    let lines = 0;

    const tie = (others: Iterable<Unit>, kind: keyof Ties, step: number): void => {
      for (const other of others) {
        if (region.has(other)) continue;
        const ties = near.get(other) ?? { callers: 0, callees: 0, place: 0, since: lines };
        ties[kind] += step;
        near.set(other, ties);
      }
    };
    const join = (unit: Unit): void => {
      const { owner, path } = unit;
      region.add(unit);
      near.delete(unit);
      lines += unit.lines;
      tie(unit.callees, 'callers', 1);
      tie(unit.callers, 'callees', 1);
      const closeness = unit === seed ? 1.5 : 1;
      if (owner && !entered.has(owner)) tie(inClass.get(owner) ?? [], 'place', closeness * PULL.sameClass);
      if (!entered.has(path)) tie(inFile.get(path) ?? [], 'place', closeness * PULL.sameFile);
      entered.add(path).add(owner ?? path);
    };
    const strongest = (): Unit | undefined => {
      let best: { unit: Unit; pull: number; since: number } | undefined;
      for (const [unit, ties] of near) {
        const pull = pullOf(unit, ties, lines);
        if (!best || (pull - best.pull || best.since - ties.since || compareText(best.unit.id, unit.id)) > 0)
          best = { unit, pull, since: ties.since };
      }
      return best?.unit;
    };
    // When nothing else touches the region, it goes on in the nearest file.
    const nearestFile = (): Unit | undefined =>
      units
        .filter((unit) => !region.has(unit))
        .sort((a, b) => sharedFolders(b.path, seed.path) - sharedFolders(a.path, seed.path))[0];

    join(seed);
    while (lines < wanted) {
      const next = strongest() ?? nearestFile();
      if (!next || lines + next.lines / 2 > wanted) break;
      join(next);
    }
    return [...region];
  };
}
