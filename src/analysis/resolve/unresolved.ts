// Finds out why a call in the source has no edge. A call of code outside the repository does not count as unresolved.
import type { CallFact } from '../flow/facts.js';
import { targetsOf } from './edges.js';
import type { CallSite } from './program.js';
import type { Unit } from './unit.js';
import { ANY, isObject, type Value } from './values.js';

/** A call that is written in a function. */
export interface WrittenCall {
  unit: Unit;
  fact: CallFact;
  site: CallSite;
}

export interface UnresolvedCall {
  caller: number;
  line: number;
  callee: string;
  reason: string;
}

/** A class with no constructor of its own, a lambda, and a library's function need no edge. */
function needsNoEdge(value: Value): boolean {
  if (value.kind === 'function') return value.callable.node < 0;
  return value.kind === 'class' || (value.kind === 'external' && value !== ANY);
}

function reasonFor({ unit, fact, site }: WrittenCall): string | undefined {
  const callee = unit.at(fact.callee);
  const receiver = fact.receiver === undefined ? undefined : unit.at(fact.receiver);
  if (
    callee.overflowed ||
    receiver?.overflowed ||
    ((site.links?.size ?? 0) > site.breadth && targetsOf(site).tooMany)
  )
    return 'too many targets';
  if (site.links || callee.values.some(needsNoEdge)) return undefined;
  if (receiver) {
    const owners = receiver.values.filter((value) => isObject(value) || value.kind === 'module');
    if (owners.length === 0) return 'unknown receiver';
    const hasAttribute = owners.some((owner) => isObject(owner) && owner.lookups.get(fact.name)?.known);
    return hasAttribute ? 'unknown value' : 'no such attribute';
  }
  if (unit.failedImports.has(fact.name)) return 'import not found';
  return fact.isGlobal && unit.flow.free.some(([, slot]) => slot === fact.callee)
    ? 'undefined name'
    : 'unknown value';
}

export function unresolvedAmong(calls: readonly WrittenCall[]): UnresolvedCall[] {
  const unresolved: UnresolvedCall[] = [];
  for (const call of calls) {
    const reason = reasonFor(call);
    if (!reason) continue;
    const { line, text } = call.fact;
    unresolved.push({ caller: call.site.caller, line, callee: text.replace(/\s+/g, ' ').trim(), reason });
  }
  return unresolved.sort((a, b) => a.caller - b.caller || a.line - b.line);
}
