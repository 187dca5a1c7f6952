// The data that extraction passes to resolution. It describes one file's code as facts about how values move.
// A slot is a numbered place in the file that may hold values: a variable, or the result of an expression.
import type { Parameter } from '../../python/parameters.js';

export type Slot = number;

/** Never holds a value. It stands for `None`, and for whatever is not modelled. */
export const NOTHING: Slot = 0;
/** Holds a string, a number or the like. */
export const SCALAR: Slot = 1;

/** Holds an object that we know nothing about, like the type `Any`. */
export const ANYTHING: Slot = 2;

export type Role = 'static' | 'class' | 'getter' | 'setter' | 'deleter';
export type ContainerKind = 'list' | 'tuple' | 'dict';

/** An element of a container. The label is its position in a tuple, or its constant key in a dict. */
export type Element = [slot: Slot, label?: string];

export interface CallFact {
  op: 'call';
  to: Slot;
  callee: Slot;
  /** The `x` in `x.name(…)`. */
  receiver?: Slot;
  /** The last name in the callee, or '' if the callee does not end in a name. */
  name: string;
  args: Slot[];
  keywords?: [name: string, slot: Slot][];
  /** `*x` and `**x`. */
  spread?: Slot;
  spreadKeywords?: Slot;
  /** The first argument, when it is a constant string. */
  key?: string;
  line: number;
  /** The callee as written, or the empty string for a call that the source only implies. */
  text: string;
  decorates?: true;
  /** The callee is an attribute of `self`, `cls` or `super()`. */
  onSelf?: true;
  /** The callee was read out of a container. */
  fromTable?: true;
  /** The callee is a name at the top level of the module. */
  isGlobal?: true;
}

export type Fact =
  | CallFact
  | { op: 'copy'; to: Slot; from: Slot }
  /** `name` is empty when the module itself is bound. */
  | { op: 'import'; to: Slot; level: number; module: string; name: string }
  | { op: 'function' | 'class' | 'super'; to: Slot; index: number }
  | { op: 'role'; to: Slot; from: Slot; role: Role }
  /** `result` is what the decorator returned for `from`. */
  | { op: 'decorate'; to: Slot; from: Slot; result: Slot }
  /** `@into.register` above the function `from`. */
  | { op: 'register'; into: Slot; from: Slot }
  | { op: 'load'; to: Slot; from: Slot; name: string }
  /** `getattr` with a name of which we know only the prefix and the suffix. */
  | { op: 'loadMatching'; to: Slot; from: Slot; prefix: string; suffix: string }
  | { op: 'store'; into: Slot; name: string; from: Slot; onSelf?: true }
  | { op: 'delete'; from: Slot; name: string }
  | { op: 'container'; to: Slot; kind: ContainerKind; elements: Element[]; keys?: Slot; merges?: Slot }
  | { op: 'getItem'; to: Slot; from: Slot; index: Slot; label?: string }
  | { op: 'slice'; to: Slot; from: Slot; skip?: number }
  | { op: 'setItem'; into: Slot; index: Slot; from: Slot; label?: string }
  /** With a label, one position of an unpacking assignment. */
  | { op: 'iterate'; to: Slot; from: Slot; label?: string }
  /** The special method that syntax calls, such as `__add__` or `__enter__`. */
  | { op: 'special'; to: Slot; on: Slot; method: string; other: Slot }
  /** Instances, or subclasses, of the classes in `type`. */
  | { op: 'instanceOf' | 'subclassOf'; to: Slot; type: Slot }
  /** `from`, declared to be one of the values in `type`. */
  | { op: 'typed'; to: Slot; from: Slot; type: Slot }
  /** `from`, where `isinstance(from, type)` is known to be `holds`. */
  | { op: 'narrow'; to: Slot; from: Slot; type: Slot; holds: boolean };

/** A `def` or a lambda. */
export interface CallableFacts {
  /** Its index among the file's functions, or -1 for a lambda. */
  row: number;
  name: string;
  parameters: [name: string, kind: Parameter['kind'], slot: Slot][];
  /** `returns` holds the values of the `return` statements. `result` holds them after the annotation is applied. */
  returns: Slot;
  result: Slot;
  returnType: Slot;
  /** Parameters that the function returns unchanged. Each call gets back its own argument, not those of other calls. */
  returnsParameters: number[];
  yields?: Slot;
  /** For a method, its class, and what the first parameter receives. */
  method?: { owner: number; receives: 'instance' | 'class' | 'nothing' };
  /** It is declared abstract, or its body only raises NotImplementedError. */
  abstract?: true;
  decorated?: true;
  /** It is defined inside a function. */
  nested?: true;
}

export interface ClassFacts {
  name: string;
  bases: Slot[];
  metaclass: Slot;
  members: [name: string, slot: Slot][];
  /** The members that are not plain functions or literals, and so may be properties or descriptors. */
  computed: string[];
  /** Annotated attributes in order: the parameters of a generated constructor. */
  declared: [name: string, slot: Slot][];
  /** Attributes that its methods assign on `self`. */
  assigned: string[];
  /** Attributes that its methods take from a base, as in `super().name` or `Base.name(self)`. */
  borrowed: string[];
}

export interface FlowFacts {
  slotCount: number;
  /** The facts, grouped by the function that runs them. The first list is for the module's top-level code. */
  bodies: Fact[][];
  callables: CallableFacts[];
  classes: ClassFacts[];
  /** Names that the module binds, and names that it uses without binding. */
  defined: [name: string, slot: Slot][];
  free: [name: string, slot: Slot][];
  starImports: ModuleName[];
  exported?: Exports | undefined;
}

/** A module as an import names it. `level` counts the dots before it. */
export interface ModuleName {
  level: number;
  module: string;
}

/** What `__all__` holds. */
export interface Exports {
  names: string[];
  /** Modules whose own `__all__` is included in this list. */
  from: ModuleName[];
  /** The list has more names, which we could find only by running the code. */
  isOpen: boolean;
}

export function emptyFacts(): FlowFacts {
  return { slotCount: 3, bodies: [[]], callables: [], classes: [], defined: [], free: [], starImports: [] };
}
