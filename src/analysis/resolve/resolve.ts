// Resolution builds the call graph from the facts of all files. It finds which functions, classes and objects each
// expression may hold, and from that, which functions each call may run.
import type { Fact, FlowFacts } from '../flow/facts.js';
import { type CallEdge, edgesOf } from './edges.js';
import { guessReceivers } from './guesses.js';
import { buildHierarchy } from './hierarchy.js';
import { installAnnotation, installBehaviour, installCall, installNaming } from './install.js';
import { Modules } from './modules.js';
import { Program } from './program.js';
import { Unit } from './unit.js';
import { type UnresolvedCall, unresolvedAmong, type WrittenCall } from './unresolved.js';

export interface CallGraph {
  edges: CallEdge[];
  unresolved: UnresolvedCall[];
}

function forEachFact(units: readonly Unit[], visit: (unit: Unit, caller: number, fact: Fact) => void): void {
  for (const unit of units) unit.forEachFact((fact, caller) => visit(unit, caller, fact));
}

/** Functions are numbered in the order of the files, and within a file in source order. */
export function resolveCalls(
  files: readonly { path: string; flow: FlowFacts }[],
  { repo, importRoots }: { repo: string; importRoots: readonly string[] },
): CallGraph {
  const modules = new Modules(importRoots, repo);
  const program = new Program(modules);
  let nodeCount = 0;
  const units = files.map(({ path, flow }) => {
    const unit = new Unit(program, path, flow, nodeCount);
    nodeCount += flow.bodies.length - 1;
    return unit;
  });
  modules.setFiles(units);
  forEachFact(units, (_unit, _caller, fact) => {
    if (fact.op === 'load') program.loadedNames.add(fact.name);
    if (fact.op !== 'store' || fact.onSelf) return;
    program.storedNames.add(fact.name);
    program.storedFromOutside.add(fact.name);
  });

  for (const unit of units) modules.bindFreeNames(unit);
  forEachFact(units, (unit, caller, fact) => installNaming(program, unit, caller, fact));
  program.solver.run();

  buildHierarchy(program);
  forEachFact(units, (unit, _caller, fact) => installAnnotation(unit, fact));
  program.solver.run();
  for (const unit of units) unit.bindReceivers();
  const calls: WrittenCall[] = [];
  forEachFact(units, (unit, caller, fact) => {
    if (fact.op !== 'call') return installBehaviour(program, unit, caller, fact);
    const site = installCall(program, unit, caller, fact);
    if (caller >= 0 && fact.text) calls.push({ unit, fact, site });
  });
  program.solver.run();

  guessReceivers(program, units);
  return { edges: edgesOf(program.linkedSites, nodeCount), unresolved: unresolvedAmong(calls) };
}
