// The state that the parts of resolution share: the modules, the solver, interned values, and the edges found so far.
import type { ContainerKind, Role } from '../flow/facts.js';
import { FlowCell, FlowSolver } from './cell.js';
import type { Modules } from './modules.js';
import {
  type Callable,
  type Cell,
  type ClassInfo,
  type Container,
  entryOf,
  type FunctionValue,
  moreCertain,
  NO_CELL,
  type ObjectValue,
  type Resolution,
  type Value,
} from './values.js';

/**
 * The maximum number of functions that one call site may be linked to. Above this limit, most targets are false. They
 * come from merging the values of all callers, and would make some functions look too central. Run the accuracy
 * benchmark to see the effect of a change.
 */
export const BREADTH = {
  /** A table of functions, `getattr`, or a method of `self`: the source itself names the alternatives. */
  listed: Number.POSITIVE_INFINITY,
  /** A function or class that was passed or stored. */
  value: 32,
  /** A method of some other object. */
  method: 16,
  /** Properties, operators and iteration. */
  implied: 4,
  /** Methods that may be called on any value, such as `__str__`, and functions that are passed to a library. */
  incidental: 1,
};

/** One place in the code that may run functions. */
export interface CallSite {
  /** The node of the function around it, or -1 in a module's own code. */
  caller: number;
  breadth: number;
  links: Map<Callable, Resolution> | undefined;
}

export const siteIn = (caller: number, breadth = BREADTH.implied): CallSite => ({
  caller,
  breadth,
  links: undefined,
});

export class Program {
  readonly solver = new FlowSolver<Value>(({ kind }) => kind === 'instance' || kind === 'container');
  readonly classes: ClassInfo[] = [];
  /** Names that some class body defines, and names that some statement assigns as an attribute. */
  readonly memberNames = new Set<string>();
  readonly storedNames = new Set<string>();
  /** Members that may be properties or descriptors, and attributes that are assigned on something other than `self`. */
  readonly computedMemberNames = new Set<string>();
  readonly storedFromOutside = new Set<string>();
  /** Names that some expression reads as an attribute. */
  readonly loadedNames = new Set<string>();
  readonly linkedSites: CallSite[] = [];
  /** Work that needs the class hierarchy waits here until it is known. */
  awaitingHierarchy: (() => void)[] | undefined = [];
  /** After this is set, every new edge is marked as a guess. */
  guessing = false;
  private readonly derived = new Map<Value, Map<string, Value>>();

  constructor(readonly modules: Modules) {}

  cell(): Cell {
    return new FlowCell(this.solver);
  }

  container(type: ContainerKind, producer?: Callable): Container {
    const items = this.cell();
    const loose = type === 'list' ? items : this.cell();
    loose.flowTo(items);
    const keys = type === 'dict' ? this.cell() : NO_CELL;
    return { kind: 'container', type, items, keys, labelled: undefined, loose, producer };
  }

  /** The value that is derived from `base` under this key. It is made only once. */
  derive<V extends Value>(base: Value, key: string, make: () => V): V {
    return entryOf(
      entryOf(this.derived, base, () => new Map()),
      key,
      make,
    );
  }

  withRole(inner: Value, role: Role): Value {
    return this.derive(inner, role, () => ({ kind: 'role', role, inner }));
  }

  wrapper(inner: FunctionValue | ObjectValue): Value {
    return this.derive(inner, 'wrapper', () => ({ kind: 'wrapper', inner }));
  }

  link(site: CallSite, callable: Callable, how: Resolution): void {
    if (site.caller < 0 || callable.node < 0) return;
    // A guess is only worth an edge where the source names an attribute.
    if (this.guessing && (how === 'special' || how === 'generator')) return;
    if (!site.links) {
      site.links = new Map();
      this.linkedSites.push(site);
    }
    if (how === 'getattr' || how === 'guess') site.breadth = BREADTH.listed;
    site.links.set(callable, moreCertain(site.links.get(callable), this.guessing ? 'guess' : how));
  }
}
