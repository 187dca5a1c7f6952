// The solver that propagates values. A cell is a set of values that only grows. A flow copies each value from one cell
// to another, once. A watcher is called for each new value, and may add more flows. The solver runs until nothing
// changes.

type Watcher<V> = (value: V) => void;

/** Below this, scanning an array is cheaper than keeping a set. */
const SCAN_LIMIT = 16;

const NONE: readonly never[] = [];

/**
 * Cells have a maximum size, which keeps the running time linear. A cell that holds almost only functions and classes
 * is a dispatch table, so it may be large. A cell that fills up with data (instances and containers) belongs to code
 * that accepts anything, so its limit is small.
 */
const TABLE_CAPACITY = 1024;
const DATA_CAPACITY = 16;
const DATA_IN_TABLE = 3;

export class FlowCell<V> {
  /** Most cells hold at most one value, so the array is made on demand. A first `push` would reserve room for 17. */
  values: readonly V[] = NONE;
  /**
   * The cell was full and rejected a value. It holds an arbitrary subset of its values, so it stops passing them on.
   */
  overflowed = false;
  private members: Set<V> | undefined;
  private dataCount = 0;
  private delivered = 0;
  private targets: FlowCell<V>[] | undefined;
  private watchers: Watcher<V>[] | undefined;

  /** A cell with no solver is constant. */
  constructor(
    private readonly solver: FlowSolver<V> | undefined,
    constant?: V,
  ) {
    if (constant === undefined) return;
    this.values = [constant];
    this.delivered = 1;
  }

  get isConstant(): boolean {
    return this.solver === undefined;
  }

  has(value: V): boolean {
    return this.members ? this.members.has(value) : this.values.includes(value);
  }

  add(value: V): void {
    if (!this.solver || this.overflowed || this.has(value)) return;
    const dataCount = this.dataCount + Number(this.solver.isData(value));
    if (this.values.length >= (dataCount > DATA_IN_TABLE ? DATA_CAPACITY : TABLE_CAPACITY)) {
      this.overflowed = true;
      return;
    }
    this.dataCount = dataCount;
    if (this.values.length === this.delivered) this.solver.queue.push(this);
    if (this.values === NONE) this.values = [value];
    else (this.values as V[]).push(value);
    if (this.members) this.members.add(value);
    else if (this.values.length > SCAN_LIMIT) this.members = new Set(this.values);
  }

  flowTo(target: FlowCell<V>): void {
    if (target === this || !target.solver || target.overflowed || this.overflowed) return;
    if (this.solver) {
      if (this.targets) this.targets.push(target);
      else this.targets = [target];
    }
    for (let index = 0; index < this.delivered; index++) target.add(this.values[index] as V);
  }

  /** Calls the watcher once for each value, including values that are added later. */
  each(watcher: Watcher<V>): void {
    if (this.solver) {
      if (this.watchers) this.watchers.push(watcher);
      else this.watchers = [watcher];
    }
    for (let index = 0; index < this.delivered; index++) watcher(this.values[index] as V);
  }

  deliver(): void {
    while (this.delivered < this.values.length) {
      const value = this.values[this.delivered++] as V;
      // If a watcher is added after this point, `each` gives it this value.
      const { targets, watchers } = this;
      if (targets && !this.overflowed) for (const target of targets) target.add(value);
      if (watchers)
        for (let index = 0, count = watchers.length; index < count; index++) watchers[index]?.(value);
    }
  }
}

export class FlowSolver<V> {
  queue: FlowCell<V>[] = [];

  constructor(readonly isData: (value: V) => boolean) {}

  run(): void {
    while (this.queue.length > 0) {
      const round = this.queue;
      this.queue = [];
      for (const cell of round) cell.deliver();
    }
  }
}
