// The solver. A cell is a growing set of values. Values move along flows and wake watchers, which may add
// more flows, until nothing changes. Each value crosses each flow once.

type Watcher<V> = (value: V) => void;

/** Below this, scanning an array is cheaper than keeping a set. */
const SCAN_LIMIT = 16;

const NONE: readonly never[] = [];

/**
 * Cells are bounded, which keeps the work linear. One that holds almost only functions and classes is a
 * dispatch table, and may be long. One that fills with data belongs to code that takes anything.
 */
const TABLE_CAPACITY = 1024;
const DATA_CAPACITY = 16;
const DATA_IN_TABLE = 3;

export class FlowCell<V> {
  /** Most cells hold one value or none, so the array is made on demand: a first `push` reserves room for 17. */
  values: readonly V[] = NONE;
  /** It has turned a value away, so what it holds is an arbitrary part of the truth, and flows no further. */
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

  /** Calls the watcher once for each value, now or to come. */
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
      // A watcher that is added from here on is given this value by `each`.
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
