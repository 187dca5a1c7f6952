// The distances (hops) between a repository's functions in the static call graph, ignoring the direction of calls.
import { LRUCache } from 'lru-cache';
import { groupBy } from '../../core/collections.js';

export interface Located {
  function_id: string;
  path: string;
  qualname: string;
  ordinal: number;
  start_line: number;
  end_line: number;
}

/** The metrics that regions need. A function that could not be parsed has none. */
export type Measured = Partial<
  Record<
    'code_line_count' | 'docstring_lines' | 'cyclomatic' | 'cognitive' | 'halstead_volume' | 'harmonic',
    number | null
  > & {
    is_stub: boolean | null;
  }
>;

export interface Call {
  caller_id: string;
  callee_id: string;
}

const UNREACHED = 0xffff;

export class CallGraph {
  private readonly nodes: Map<string, number>;
  private readonly neighbours: number[][];
  private readonly searches = new LRUCache<number, Uint16Array>({ max: 2000 });

  private outer: Map<string, Located> | undefined;

  constructor(
    readonly functions: Located[],
    readonly calls: Call[],
  ) {
    this.nodes = new Map(functions.map((row, node) => [row.function_id, node]));
    this.neighbours = functions.map(() => []);
    for (const call of calls) {
      const [caller, callee] = [this.nodeOf(call.caller_id), this.nodeOf(call.callee_id)];
      this.neighbours[caller]?.push(callee);
      this.neighbours[callee]?.push(caller);
    }
  }

  /** The function or method that this one is nested in, at any depth, or else the function itself. */
  outermost(id: string): Located & Measured {
    if (!this.outer) {
      this.outer = new Map();
      for (const inFile of groupBy(this.functions, ({ path }) => path).values()) {
        let around: Located | undefined;
        for (const row of inFile.sort((a, b) => a.start_line - b.start_line)) {
          if (!around || row.start_line > around.end_line) around = row;
          this.outer.set(row.function_id, around);
        }
      }
    }
    return this.outer.get(id) ?? this.locate(id);
  }

  locate(id: string): Located & Measured {
    return this.functions[this.nodeOf(id)] as Located;
  }

  /** Returns Infinity if no path joins the two functions. */
  hops(from: string, to: string): number {
    const hops = this.searchFrom(this.nodeOf(from))[this.nodeOf(to)] as number;
    return hops === UNREACHED ? Number.POSITIVE_INFINITY : hops;
  }

  private nodeOf(id: string): number {
    const node = this.nodes.get(id);
    if (node === undefined) throw new Error(`The analysis has no function ${id}`);
    return node;
  }

  private searchFrom(source: number): Uint16Array {
    const known = this.searches.get(source);
    if (known) return known;
    const hops = new Uint16Array(this.functions.length).fill(UNREACHED);
    hops[source] = 0;
    const queue = [source];
    for (const node of queue) {
      for (const next of this.neighbours[node] ?? []) {
        if (hops[next] !== UNREACHED) continue;
        hops[next] = (hops[node] as number) + 1;
        queue.push(next);
      }
    }
    this.searches.set(source, hops);
    return hops;
  }
}
