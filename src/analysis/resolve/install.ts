// Turns each fact into flows and watchers on the solver's cells.
import type { CallFact, Fact } from '../flow/facts.js';
import type { Call } from './arguments.js';
import { loadFrom, loadMatching, remove, store } from './attributes.js';
import { CONTAINER_METHODS } from './container-methods.js';
import { decorate, register } from './decorators.js';
import { containerOf, mergeMapping, slotOf } from './elements.js';
import { definerOf } from './hierarchy.js';
import { invoke } from './invoke.js';
import { callLibrary } from './library.js';
import { BREADTH, type CallSite, type Program, siteIn } from './program.js';
import { applySpecial, getItem, iterate, setItem, slice } from './specials.js';
import { instanceOf, narrow, typed } from './types.js';
import type { Unit } from './unit.js';
import {
  type Callable,
  type ClassInfo,
  functionValue,
  objectValue,
  type Resolution,
  type Value,
} from './values.js';

function resolutionOf(fact: CallFact, callee: Value): Resolution {
  if (fact.decorates) return 'decorator';
  if (callee.kind !== 'function') return 'value';
  if (callee.found === 'getattr' || callee.found === 'guess') return callee.found;
  if (callee.found && fact.receiver !== undefined) return callee.found;
  return callee.callable.facts.name === fact.name || fact.isGlobal ? 'name' : 'value';
}

function breadthOf({ memberNames }: Program, { fromTable, onSelf, receiver, name }: CallFact): number {
  if (fromTable) return BREADTH.listed;
  if (receiver === undefined || !memberNames.has(name)) return BREADTH.value;
  return onSelf ? BREADTH.listed : BREADTH.method;
}

export function installCall(program: Program, unit: Unit, caller: number, fact: CallFact): CallSite {
  const site = siteIn(caller, breadthOf(program, fact));
  const optional = (slot: number | undefined) => (slot === undefined ? undefined : unit.at(slot));
  const call: Call = {
    site,
    result: unit.at(fact.to),
    args: fact.args.map((slot) => unit.at(slot)),
    keywords: fact.keywords?.map(([name, slot]) => [name, unit.at(slot)]),
    spread: optional(fact.spread),
    spreadKeywords: optional(fact.spreadKeywords),
    receiver: optional(fact.receiver),
  };
  unit.at(fact.callee).each((callee) => {
    if (callee.kind !== 'external') invoke(program, call, callee, resolutionOf(fact, callee));
    else if (!fact.decorates) callLibrary(program, call, callee, fact.name);
  });
  const method = CONTAINER_METHODS.get(fact.name);
  if (method) {
    call.receiver?.each((value) => {
      const container = containerOf(value);
      const isOverridden = value.kind === 'instance' && definerOf(value.info, fact.name);
      if (container && !isOverridden) method(program, call, container, fact.key);
    });
  }
  return site;
}

/** The facts that say what a name refers to. They come first, because base classes are found from them. */
export function installNaming(program: Program, unit: Unit, caller: number, fact: Fact): void {
  switch (fact.op) {
    case 'copy':
      unit.at(fact.from).flowTo(unit.at(fact.to));
      return;
    case 'import': {
      const source = program.modules.find(unit, fact.level, fact.module);
      const to = unit.at(fact.to);
      if (source && fact.name === '') to.add(source);
      else if (source && source.kind !== 'module') loadFrom(program, siteIn(caller), to, source, fact.name);
      else if (!source || !program.modules.load(source.key, fact.name, to, unit))
        unit.failedImports.add(fact.name);
      return;
    }
    case 'function':
      unit.at(fact.to).add(functionValue(unit.callables[fact.index] as Callable));
      return;
    case 'class':
      unit.at(fact.to).add(objectValue('class', unit.classes[fact.index] as ClassInfo, false));
      return;
    case 'role':
      unit.at(fact.from).each((value) => {
        if (value.kind === 'function' || value.kind === 'wrapper')
          unit.at(fact.to).add(program.withRole(value, fact.role));
      });
      return;
    case 'decorate':
      decorate(program, unit.at(fact.to), unit.at(fact.from), unit.at(fact.result));
      return;
    case 'register':
      register(program, unit.at(fact.into), unit.at(fact.from));
      return;
    case 'load': {
      const site = siteIn(caller);
      const to = unit.at(fact.to);
      unit.at(fact.from).each((value) => loadFrom(program, site, to, value, fact.name));
      return;
    }
    case 'getItem':
      getItem(program, siteIn(caller), unit.at(fact.to), unit.at(fact.from), unit.at(fact.index), fact.label);
      return;
    case 'container': {
      const container = program.container(fact.kind);
      for (const [slot, label] of fact.elements) unit.at(slot).flowTo(slotOf(program, container, label));
      if (fact.keys) unit.at(fact.keys).flowTo(container.keys);
      if (fact.merges) mergeMapping(program, container, unit.at(fact.merges));
      unit.at(fact.to).add(container);
    }
  }
}

/** Annotations need the class hierarchy, and must be known before any value is checked against them. */
export function installAnnotation(unit: Unit, fact: Fact): void {
  if (fact.op !== 'instanceOf' && fact.op !== 'subclassOf') return;
  instanceOf(unit.at(fact.to), unit.at(fact.type), fact.op === 'instanceOf' ? 'instance' : 'class');
}

/** The facts that need the class hierarchy. */
export function installBehaviour(program: Program, unit: Unit, caller: number, fact: Fact): void {
  const site = siteIn(caller);
  switch (fact.op) {
    case 'special':
      applySpecial(program, site, unit.at(fact.to), unit.at(fact.on), fact.method, unit.at(fact.other));
      return;
    case 'store':
      store(program, site, unit.at(fact.into), fact.name, unit.at(fact.from));
      return;
    case 'delete':
      remove(program, site, unit.at(fact.from), fact.name);
      return;
    case 'loadMatching':
      loadMatching(program, unit.at(fact.to), unit.at(fact.from), fact.prefix, fact.suffix);
      return;
    case 'iterate':
      iterate(program, site, unit.at(fact.from), unit.at(fact.to), fact.label);
      return;
    case 'slice':
      slice(program, site, unit.at(fact.to), unit.at(fact.from), fact.skip);
      return;
    case 'setItem':
      setItem(program, site, unit.at(fact.into), unit.at(fact.index), unit.at(fact.from), fact.label);
      return;
    case 'super':
      unit.at(fact.to).add(objectValue('super', unit.classes[fact.index] as ClassInfo, true));
      return;
    case 'typed':
      typed(unit.at(fact.to), unit.at(fact.from), unit.at(fact.type));
      return;
    case 'narrow':
      narrow(unit.at(fact.to), unit.at(fact.from), unit.at(fact.type), fact.holds);
  }
}
