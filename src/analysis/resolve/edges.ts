// Builds the graph's edges from the functions that each call site may run.
import type { CallSite } from './program.js';
import { type Callable, moreCertain, type Resolution } from './values.js';

export interface CallEdge {
  caller: number;
  callee: number;
  resolution: Resolution;
}

/** The targets that override none of the others. */
function mostGeneral(targets: Callable[]): Callable[] {
  const owners = new Set(targets.map(({ owner }) => owner));
  return targets.filter(
    ({ owner }) => !owner?.mro.some((ancestor) => ancestor !== owner && owners.has(ancestor)),
  );
}

/** The functions that a call site gets edges to. `tooMany` means that the site had more targets than its limit. */
export function targetsOf({ links, breadth }: CallSite): { targets: Callable[]; tooMany: boolean } {
  const all = links ? Array.from(links.keys()) : [];
  if (all.length < 2) return { targets: all, tooMany: false };
  // An abstract method is meant to be overridden, so it is a target only if there is no concrete target.
  const concrete = all.filter(({ facts }) => !facts.abstract);
  if (concrete.length <= breadth) return { targets: concrete.length > 0 ? concrete : all, tooMany: false };
  const general = mostGeneral(all);
  return { targets: general.length <= breadth ? general : [], tooMany: true };
}

/** Distinct edges without self-loops, in order, each with the most certain way in which it was found. */
export function edgesOf(sites: readonly CallSite[], nodeCount: number): CallEdge[] {
  const edges = new Map<number, CallEdge>();
  for (const site of sites) {
    const { caller, links } = site;
    for (const target of targetsOf(site).targets) {
      if (target.node === caller) continue;
      const key = caller * nodeCount + target.node;
      const resolution = moreCertain(edges.get(key)?.resolution, links?.get(target) ?? 'guess');
      edges.set(key, { caller, callee: target.node, resolution });
    }
  }
  return [...edges.values()].sort((a, b) => a.caller - b.caller || a.callee - b.callee);
}
