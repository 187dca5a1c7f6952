// The abstract values that cells hold. Equal values are one object, so they compare by identity.
import type { CallableFacts, ClassFacts, ContainerKind, Role } from '../flow/facts.js';
import { FlowCell } from './cell.js';

export type Cell = FlowCell<Value>;

/** How an edge was found, from the most certain to the least. docs/methods/call-graph.md explains each. */
const RESOLUTIONS = [
  'name',
  'method',
  'super',
  'constructor',
  'property',
  'decorator',
  'override',
  'special',
  'generator',
  'value',
  'callback',
  'getattr',
  'guess',
] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export function moreCertain(known: Resolution | undefined, found: Resolution): Resolution {
  return known && RESOLUTIONS.indexOf(known) < RESOLUTIONS.indexOf(found) ? known : found;
}

/** A `def` or a lambda. */
export interface Callable {
  facts: CallableFacts;
  /** Its node in the call graph, or -1 for a lambda. */
  node: number;
  /** The class whose body defines it. */
  owner: ClassInfo | undefined;
  parameters: Cell[];
  /** How many parameters can be given by position. */
  positionalCount: number;
  returns: Cell;
  returnType: Cell;
  /** What `*args` and `**kwargs` collect. */
  extraArgs: Container | undefined;
  extraKeywords: Container | undefined;
  /** Implementations registered with it, as `singledispatch` does. */
  registered: Cell | undefined;
  variants: FunctionValue[];
}

export interface ClassInfo {
  facts: ClassFacts;
  bases: Cell[];
  metaclass: Cell;
  members: Map<string, Cell>;
  declared: Map<string, Cell>;
  /** What is assigned to attributes of its instances, or of the class, outside its body. */
  fields: Map<string, Cell>;
  /** The attributes that it declares, or that its methods assign on `self`. */
  fieldNames: Set<string>;
  /** The classes of this repository in its method resolution order. */
  mro: ClassInfo[];
  /** This class and every class that inherits from it. */
  family: ClassInfo[];
  /** The names of the direct and indirect bases from outside the repository. '' means a base whose name is unknown. */
  foreignBases: Set<string>;
  /** It has `__getattribute__`, its own or inherited. */
  interceptsReads: boolean;
  /** The elements of an instance, when the class extends a built-in container. */
  contents: Container | undefined;
  variants: Map<string, ObjectValue>;
}

export interface FunctionValue {
  kind: 'function';
  callable: Callable;
  /** How many leading parameters are already bound: 1 for a method, more after `partial`. */
  bound: number;
  /** How attribute lookup found it, if it did. */
  found: Resolution | undefined;
}

/** A class, an instance of it, or `super()` inside it. */
export interface ObjectValue {
  kind: 'class' | 'instance' | 'super';
  info: ClassInfo;
  /** The object may belong to a subclass. This is true of `self` and of annotated parameters. */
  open: boolean;
  /** The classes that it may have at run time. */
  classes: readonly ClassInfo[];
  /** `classes` and their ancestors. It is computed on first use. */
  related: readonly ClassInfo[] | undefined;
  lookups: Map<string, Lookup>;
}

/** What reading one attribute of one object gives, and the properties and descriptors that it runs. */
export interface Lookup {
  values: Cell;
  accessors: Cell;
  /** Whether a class of the repository has this attribute. */
  known: boolean;
}

export interface Container {
  kind: 'container';
  type: ContainerKind;
  /** Every element, or for a dict every value. */
  items: Cell;
  keys: Cell;
  /** Elements at a known position or constant key. */
  labelled: Map<string, Cell> | undefined;
  /** Elements whose position or key is unknown. */
  loose: Cell;
  /** The generator function that runs when it is iterated. */
  producer: Callable | undefined;
}

export type Value =
  | FunctionValue
  | ObjectValue
  | Container
  | { kind: 'module'; key: string }
  /** A function under `staticmethod`, `classmethod` or `property`. */
  | { kind: 'role'; role: Role; inner: Value }
  /** The wrapper that a decorator put around a function. It also runs, but only the function decides the result. */
  | { kind: 'wrapper'; inner: FunctionValue | ObjectValue }
  /** Something from outside the repository. It keeps its name only if ./library-names.ts lists that name. */
  | { kind: 'external'; name: string };

/** A string, a number or the like, or a method of one. */
export const SCALAR_VALUE: Value = { kind: 'external', name: '(scalar)' };
/** Something imported from a library. */
export const LIBRARY: Value = { kind: 'external', name: '(library)' };
/** What a library returned. It may be one of the repository's own objects. */
export const OPAQUE: Value = { kind: 'external', name: '(opaque)' };

/** In an annotation: any value at all. */
export const ANY: Value = { kind: 'external', name: '(any)' };

/** A cell that always stays empty. */
export const NO_CELL: Cell = new FlowCell<Value>(undefined);
export const constantCell = (value: Value): Cell => new FlowCell(undefined, value);
export const SCALAR_CELL = constantCell(SCALAR_VALUE);

export function entryOf<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

export function functionValue(callable: Callable, bound = 0, found?: Resolution): FunctionValue {
  for (const known of callable.variants) if (known.bound === bound && known.found === found) return known;
  const value: FunctionValue = { kind: 'function', callable, bound, found };
  callable.variants = [...callable.variants, value];
  return value;
}

const OPEN_KEYS = { class: 'open class', instance: 'open instance', super: 'open super' };

export function objectValue(kind: ObjectValue['kind'], info: ClassInfo, mayBeSubclass: boolean): ObjectValue {
  const open = mayBeSubclass && info.family.length > 1;
  return entryOf(info.variants, open ? OPEN_KEYS[kind] : kind, () => ({
    kind,
    info,
    open,
    classes: open ? info.family : [info],
    related: undefined,
    lookups: new Map(),
  }));
}

export function isObject(value: Value): value is ObjectValue {
  return value.kind === 'instance' || value.kind === 'class' || value.kind === 'super';
}
