// The solver. A cell is a growing set of values. Values move along flows and wake watchers, which may add
// more flows, until nothing changes. Each value crosses each flow once.

type Watcher<V> = (value: V) => void;

/** Below this, scanning an array is cheaper than keeping a set. */
const SCAN_LIMIT = 12;

export class Cell<V> {
  readonly values: V[] = [];
  /** It has turned a value away, so what it holds is only a part of the truth. */
  overflowed = false;
  private members: Set<V> | undefined;
  private weight = 0;
  private delivered = 0;
  private targets: Cell<V>[] | undefined;
  private watchers: Watcher<V>[] | undefined;

  /** A cell with no solver is constant. */
  constructor(
    private readonly solver: Solver<V> | undefined,
    constant?: V,
  ) {
    if (constant !== undefined) this.delivered = this.values.push(constant);
  }

  get isConstant(): boolean {
    return this.solver === undefined;
  }

  has(value: V): boolean {
    return this.members ? this.members.has(value) : this.values.includes(value);
  }

  add(value: V): void {
    if (!this.solver || this.has(value)) return;
    const weight = this.weight + this.solver.weightOf(value);
    if (weight > 1) {
      this.overflowed = true;
      return;
    }
    this.weight = weight;
    if (this.values.length === this.delivered) this.solver.queue.push(this);
    this.values.push(value);
    if (this.members) this.members.add(value);
    else if (this.values.length > SCAN_LIMIT) this.members = new Set(this.values);
  }

  flowTo(target: Cell<V>): void {
    if (target === this || !target.solver) return;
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
      if (targets) for (const target of targets) target.add(value);
      if (watchers)
        for (let index = 0, count = watchers.length; index < count; index++) watchers[index]?.(value);
    }
  }
}

export class Solver<V> {
  queue: Cell<V>[] = [];

  /** `weightOf` is the share of a cell that a value takes up. Bounded cells keep the work linear. */
  constructor(readonly weightOf: (value: V) => number) {}

  run(): void {
    while (this.queue.length > 0) {
      const round = this.queue;
      this.queue = [];
      for (const cell of round) cell.deliver();
    }
  }
}
