// The last resort, for objects that come from outside the repository: guess a variable's class from all
// the attributes that are used on it. Every edge that follows from a guess is marked as one.
import { loadFrom } from './attributes.js';
import { BUILTIN_METHODS } from './library-names.js';
import { type Program, siteIn } from './program.js';
import type { Unit } from './unit.js';
import { ANY, type Cell, type ClassInfo, entryOf, objectValue, SCALAR_VALUE, type Value } from './values.js';

/** A guess that leaves more unrelated classes than this is not made. */
const MAX_CANDIDATES = 3;
/** A name that so many classes have tells nothing, and checking them all would be slow. */
const MAX_DECLARERS = 100;

/** One variable, and the attributes that are read from it. */
interface AttributeUsage {
  receiver: Cell;
  loads: { caller: number; name: string; to: Cell }[];
}

/** Whether this attribute may well be read from a value that is already known. */
function explains(value: Value, name: string): boolean {
  if (value.kind === 'instance') return value.lookups.get(name)?.known ?? false;
  if (value.kind === 'external') return value !== SCALAR_VALUE && value !== ANY;
  return value.kind !== 'container' && value.kind !== 'function';
}

/** The variables that nothing known explains. */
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
  // An earlier guess may have settled it by now.
  if (receiver.values.some((value) => names.some((name) => explains(value, name)))) return [];
  const candidates = classes.fitting(names);
  return candidates.length <= MAX_CANDIDATES ? candidates : [];
}

export function guessReceivers(program: Program, units: readonly Unit[]): void {
  program.guessing = true;
  const classes = new ClassIndex(program.classes);
  for (const usage of units.flatMap(usagesIn)) {
    // The guess serves these reads alone. Were it put into the variable, a wrong one would spread.
    for (const info of candidatesFor(usage, classes)) {
      const instance = objectValue('instance', info, true);
      for (const { caller, name, to } of usage.loads) loadFrom(program, siteIn(caller), to, instance, name);
    }
    program.solver.run();
  }
}
