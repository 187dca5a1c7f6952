// The last method that we try, for objects that come from outside the repository. It guesses a variable's class from
// all the attributes that are used on the variable. Every edge that results is marked as a guess.

import { BUILTIN_METHODS } from '../../python/builtins.js';
import { loadFrom } from './attributes.js';
import { type Program, siteIn } from './program.js';
import type { Unit } from './unit.js';
import { ANY, type Cell, type ClassInfo, entryOf, objectValue, SCALAR_VALUE, type Value } from './values.js';

/** We make no guess if more unrelated classes than this would fit. */
const MAX_CANDIDATES = 3;
/** An attribute that more classes than this declare says little about the class, and checking them all is slow. */
const MAX_DECLARERS = 100;

/** One variable, and the attributes that are read from it. */
interface AttributeUsage {
  receiver: Cell;
  loads: { caller: number; name: string; to: Cell }[];
}

/** Whether a value that is already known could have this attribute. */
function explains(value: Value, name: string): boolean {
  if (value.kind === 'instance') return value.lookups.get(name)?.known ?? false;
  if (value.kind === 'external') return value !== SCALAR_VALUE && value !== ANY;
  return value.kind !== 'container' && value.kind !== 'function';
}

/** The variables whose known values do not explain the attributes that are read from them. */
function usagesIn(unit: Unit): AttributeUsage[] {
  const usages = new Map<number, AttributeUsage>();
  const explained = new Set<number>();
  unit.forEachFact((fact, caller) => {
    if (fact.op !== 'load' || explained.has(fact.from) || fact.name.startsWith('__')) return;
    const receiver = unit.at(fact.from);
    if (receiver.isConstant || receiver.values.some((value) => explains(value, fact.name))) {
      explained.add(fact.from);
      return;
    }
    const { loads } = entryOf(usages, fact.from, (): AttributeUsage => ({ receiver, loads: [] }));
    loads.push({ caller, name: fact.name, to: unit.at(fact.to) });
  });
  return [...usages].filter(([slot]) => !explained.has(slot)).map(([, usage]) => usage);
}

class ClassIndex {
  private readonly declarers = new Map<string, ClassInfo[]>();
  private readonly holders = new Map<string, Set<ClassInfo>>();

  constructor(classes: readonly ClassInfo[]) {
    for (const info of classes) {
      if (info.foreignBases.has('typing.Protocol') && info.family.length === 1) continue;
      for (const name of new Set([...info.members.keys(), ...info.fieldNames])) {
        entryOf(this.declarers, name, (): ClassInfo[] => []).push(info);
      }
    }
  }

  /** The classes that have an attribute, their own or inherited. */
  private holdersOf(name: string): Set<ClassInfo> {
    return entryOf(
      this.holders,
      name,
      () => new Set(this.declarers.get(name)?.flatMap(({ family }) => family)),
    );
  }

  /** The most general classes that have all of these attributes. */
  fitting(names: readonly string[]): ClassInfo[] {
    const count = (name: string): number => this.declarers.get(name)?.length ?? 0;
    const [rarest = '', ...others] = names.toSorted((a, b) => count(a) - count(b));
    if (count(rarest) > MAX_DECLARERS) return [];
    const fits = new Set(
      [...this.holdersOf(rarest)].filter((info) => others.every((name) => this.holdersOf(name).has(info))),
    );
    return [...fits].filter(({ mro }) => !mro.some((ancestor, index) => index > 0 && fits.has(ancestor)));
  }
}

function candidatesFor({ receiver, loads }: AttributeUsage, classes: ClassIndex): ClassInfo[] {
  const names = loads.map(({ name }) => name);
  if (names.every((name) => BUILTIN_METHODS.has(name))) return [];
  // An earlier guess may already have given this variable a value.
  if (receiver.values.some((value) => names.some((name) => explains(value, name)))) return [];
  const candidates = classes.fitting(names);
  return candidates.length <= MAX_CANDIDATES ? candidates : [];
}

export function guessReceivers(program: Program, units: readonly Unit[]): void {
  program.guessing = true;
  const classes = new ClassIndex(program.classes);
  for (const usage of units.flatMap(usagesIn)) {
    // The guess applies only to these reads. If we added it to the variable, a wrong guess would spread.
    for (const info of candidatesFor(usage, classes)) {
      const instance = objectValue('instance', info, true);
      for (const { caller, name, to } of usage.loads) loadFrom(program, siteIn(caller), to, instance, name);
    }
    program.solver.run();
  }
}
