// Fault localisation from which tests run which functions.
import { groupBy } from '../../core/collections.js';
import type { Call } from './call-graph.js';

interface Covered {
  function_id: string;
  tests: number[];
  direct_tests: number[];
  at_import: boolean;
}

function byTest(coverage: Covered[], testsOf: (row: Covered) => number[]): Map<number, Set<string>> {
  const functions = new Map<number, Set<string>>();
  for (const row of coverage) {
    for (const test of testsOf(row))
      functions.set(test, (functions.get(test) ?? new Set<string>()).add(row.function_id));
  }
  return functions;
}

export class Spectrum {
  private readonly run: Map<number, Set<string>>;
  private readonly called: Map<number, Set<string>>;
  private readonly callsTo: Map<string, Call[]>;

  constructor(
    private readonly functionCount: number,
    readonly coverage: Covered[],
    readonly calls: Call[],
  ) {
    this.run = byTest(coverage, (row) => row.tests);
    this.called = byTest(coverage, (row) => row.direct_tests);
    this.callsTo = groupBy(calls, (call) => call.callee_id);
  }

  functionsRunBy(tests: number[]): number {
    const all = new Set<string>();
    for (const test of tests) for (const id of this.run.get(test) ?? []) all.add(id);
    return all.size;
  }

  /** The fewest calls from one of the tests to the function. A path may only use functions that the same test runs. */
  distanceTo(id: string, tests: number[]): number | null {
    let least = Number.POSITIVE_INFINITY;
    for (const test of tests) if (least > 1) least = Math.min(least, this.depthIn(test, id));
    return Number.isFinite(least) ? least : null;
  }

  /**
   * A function's Ochiai score is f / sqrt(F × n). Here n tests run the function, f of those tests fail, and F tests
   * fail in total. Tied functions share their mean rank.
   */
  ochiaiRanks(failing: number[], hidden: ReadonlySet<number>): (id: string) => number {
    const failed = new Set(failing);
    // The squared score gives the same order, and as a ratio of whole numbers it keeps equal scores exactly tied.
    const scoreOf = ({ tests }: Covered): number => {
      const hits = tests.filter((test) => failed.has(test)).length;
      return hits && hits ** 2 / tests.filter((test) => !hidden.has(test)).length;
    };
    const scores = new Map(this.coverage.map((row) => [row.function_id, scoreOf(row)]));
    return (id) => {
      const own = scores.get(id) ?? 0;
      const above = [...scores.values()].filter((score) => score > own).length;
      const tied =
        own === 0 ? this.functionCount - above : [...scores.values()].filter((score) => score === own).length;
      return above + (tied + 1) / 2;
    };
  }

  /**
   * Walks from the function up through its callers. If a library made a call, the trace shows no caller, and the
   * library counts as one call.
   */
  private depthIn(test: number, id: string): number {
    const run = this.run.get(test);
    if (!run?.has(id)) return Number.POSITIVE_INFINITY;
    const depths = new Map([[id, 1]]);
    let top = Number.POSITIVE_INFINITY;
    for (const [callee, depth] of depths) {
      if (this.called.get(test)?.has(callee)) return depth;
      const callers = (this.callsTo.get(callee) ?? []).filter(({ caller_id }) => run.has(caller_id));
      if (callers.length === 0) top = Math.min(top, depth + Number(this.called.has(test)));
      for (const { caller_id } of callers) if (!depths.has(caller_id)) depths.set(caller_id, depth + 1);
    }
    return top;
  }
}
