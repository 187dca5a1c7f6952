// Python's scopes. Inside one body, a name refers only to the assignments that can reach that point, so reusing a
// variable does not mix its values. In an inner function, the name refers to all of its assignments.
import type { SyntaxNode } from '../../python/syntax.js';
import { type CallableFacts, type ClassFacts, type Fact, NOTHING, type Slot } from './facts.js';
import type { FileFacts } from './file-facts.js';

/** What one branch assigned, and whether its end is never reached. */
export interface BranchEffects {
  changes: Map<string, Slot>;
  exits: boolean;
}

export class Scope {
  readonly current = new Map<string, Slot>();
  readonly declared = new Map<string, 'global' | 'nonlocal'>();
  /** The expression last assigned to each name. It is used to find the attribute names that are passed to `getattr`. */
  readonly written = new Map<string, SyntaxNode>();
  /** Attribute loads already made, so that all uses of `self.x` in a body share a slot. */
  readonly loads = new Map<string, Slot>();
  /** For each enclosing loop, the slots that carry its variables from one iteration to the next. */
  readonly loops: Map<string, Slot>[] = [];
  exits = false;
  callable: CallableFacts | undefined;
  /** The index of the innermost class around this code, or -1. */
  classIndex: number;
  private readonly history = new Map<string, Slot[]>();
  private readonly captured = new Map<string, Slot>();
  private undo: Map<string, Slot | undefined> | undefined;

  constructor(
    readonly kind: 'module' | 'class' | 'function' | 'comprehension',
    readonly file: FileFacts,
    readonly parent: Scope | undefined,
    /** The list for this scope's facts. Lambdas and class bodies use the list of the enclosing function. */
    readonly body: Fact[],
  ) {
    this.classIndex = parent?.classIndex ?? -1;
    if (kind === 'comprehension') this.callable = parent?.callable;
  }

  /** Records a fact, and returns the slot of its result. */
  emit(fact: Fact & { to: Slot }): Slot {
    if (fact.to !== NOTHING) this.file.origins[fact.to] = fact;
    this.body.push(fact);
    return fact.to;
  }

  copy(to: Slot, from: Slot): void {
    if (from !== NOTHING && from !== to) this.body.push({ op: 'copy', to, from });
  }

  /** A slot with the values of all of these. */
  union(slots: readonly Slot[]): Slot {
    const distinct = [...new Set(slots)].filter((slot) => slot !== NOTHING);
    if (distinct.length < 2) return distinct[0] ?? NOTHING;
    const to = this.file.slot();
    for (const from of distinct) this.copy(to, from);
    this.file.joined.set(to, distinct);
    return to;
  }

  /** The scope in which `:=` binds a name. */
  get outsideComprehensions(): Scope {
    return this.kind === 'comprehension' && this.parent ? this.parent.outsideComprehensions : this;
  }

  get enclosingClass(): ClassFacts | undefined {
    return this.file.facts.classes[this.classIndex];
  }

  /** Whether a slot is the `self` or `cls` of the method that this code is in. */
  isReceiver(slot: Slot): boolean {
    const { method, parameters } = this.callable ?? {};
    return method !== undefined && method.receives !== 'nothing' && parameters?.[0]?.[2] === slot;
  }

  /** `self.__x` in class C is `self._C__x`. */
  mangled(name: string): string {
    if (this.classIndex < 0 || !name.startsWith('__') || name.endsWith('__')) return name;
    return `_${this.enclosingClass?.name.replace(/^_+/, '')}${name}`;
  }

  /** With `late`, module-level names have the values that they get by the end of the module. Annotations need this. */
  read(name: string, late = false): Slot {
    let running = true;
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const declared = scope.declared.get(name);
      if (declared === 'global' || (scope.kind === 'module' && (late || !running))) break;
      if (scope.kind === 'function' && !declared && scope.history.has(name)) {
        if (!running || this.file.nonlocalNames.has(name)) return scope.capture(name);
        return scope.current.get(name) ?? scope.capture(name);
      }
      const visible = scope.kind !== 'class' || scope === this || (late && scope === this.parent);
      const slot = visible ? scope.current.get(name) : undefined;
      if (slot !== undefined) return slot;
      if (scope.kind === 'function') running = false;
    }
    return this.file.slotIn(this.file.globals, name);
  }

  bind(name: string, slot: Slot): void {
    const declared = this.kind === 'module' ? undefined : this.declared.get(name);
    if (declared === 'global') this.file.assignedGlobals.add(name);
    if (declared) {
      this.copy(this.read(name), slot);
      return;
    }
    this.assume(name, slot);
    append(this.history, name, slot);
    const captured = this.captured.get(name);
    if (captured !== undefined) this.copy(captured, slot);
  }

  /** Changes what a name refers to from here on, but does not count as an assignment. */
  assume(name: string, slot: Slot | undefined): void {
    if (this.undo && !this.undo.has(name)) this.undo.set(name, this.current.get(name));
    if (slot === undefined) this.current.delete(name);
    else this.current.set(name, slot);
  }

  /** Runs code that may be skipped, then undoes its assignments and returns them. */
  branch(run: () => void): BranchEffects {
    const outer = { undo: this.undo, exits: this.exits };
    const undo = new Map<string, Slot | undefined>();
    this.undo = undo;
    this.exits = false;
    run();
    const outcome: BranchEffects = { changes: this.changesInBranch(), exits: this.exits };
    for (const [name, before] of undo) {
      if (before === undefined) this.current.delete(name);
      else this.current.set(name, before);
    }
    this.undo = outer.undo;
    this.exits = outer.exits;
    return outcome;
  }

  /** What the branch that is running has assigned so far. */
  changesInBranch(): Map<string, Slot> {
    const changes = new Map<string, Slot>();
    for (const name of this.undo?.keys() ?? []) {
      const slot = this.current.get(name);
      if (slot !== undefined) changes.set(name, slot);
    }
    return changes;
  }

  /** Continues after a group of branches, of which exactly one has run. */
  join(outcomes: readonly BranchEffects[]): void {
    const open = outcomes.filter(({ exits }) => !exits);
    if (open.length === 0) this.exits = true;
    const assigned = new Map<string, Slot[]>();
    for (const { changes } of open) {
      for (const [name, slot] of changes) append(assigned, name, slot);
    }
    for (const [name, slots] of assigned) {
      const before = this.current.get(name) ?? NOTHING;
      if (slots.length < open.length) slots.push(before);
      // Once the branches of an `isinstance` test meet again, the variable is what it was before the test.
      const widened = open.length > 1 ? slots.map((slot) => this.widened(slot, before)) : slots;
      this.assume(name, this.union(widened.every((slot) => slot === before) ? widened : slots));
    }
  }

  private widened(slot: Slot, limit: Slot): Slot {
    const origin = this.file.origins[slot];
    return slot !== limit && origin?.op === 'narrow' ? this.widened(origin.from, limit) : slot;
  }

  private capture(name: string): Slot {
    const known = this.captured.has(name);
    const slot = this.file.slotIn(this.captured, name);
    if (!known) for (const from of this.history.get(name) ?? []) this.copy(slot, from);
    return slot;
  }
}

function append(lists: Map<string, Slot[]>, name: string, slot: Slot): void {
  const list = lists.get(name);
  if (list) list.push(slot);
  else lists.set(name, [slot]);
}
