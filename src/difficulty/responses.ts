/**
 * Which solver solved which problem. A cell holds the counts of one solver on one problem, and cells are sorted by
 * problem. Solvers and problems are numbered from 0.
 */
export interface Responses {
  solvers: number;
  problems: number;
  /** The cells of problem p go from `starts[p]` to just before `starts[p + 1]`, so the length is `problems + 1`. */
  starts: Int32Array;
  solver: Int32Array;
  trials: Float64Array;
  successes: Float64Array;
}

export function eachCell(
  { problems, starts }: Responses,
  visit: (cell: number, problem: number) => void,
): void {
  for (let problem = 0; problem < problems; problem++) {
    for (let cell = starts[problem] as number; cell < (starts[problem + 1] as number); cell++)
      visit(cell, problem);
  }
}

/** Keeps only the given problems, and renumbers them in the given order. */
export function ofProblems(all: Responses, problems: readonly number[]): Responses {
  const starts = new Int32Array(problems.length + 1);
  const cells: number[] = [];
  problems.forEach((problem, at) => {
    for (let cell = all.starts[problem] as number; cell < (all.starts[problem + 1] as number); cell++)
      cells.push(cell);
    starts[at + 1] = cells.length;
  });
  const taken = <T extends Int32Array | Float64Array>(from: T, to: T): T => {
    for (let at = 0; at < cells.length; at++) to[at] = from[cells[at] as number] as number;
    return to;
  };
  return {
    solvers: all.solvers,
    problems: problems.length,
    starts,
    solver: taken(all.solver, new Int32Array(cells.length)),
    trials: taken(all.trials, new Float64Array(cells.length)),
    successes: taken(all.successes, new Float64Array(cells.length)),
  };
}

/** How many groups the solvers form, where no group shares a problem with another. */
export function unlinkedGroups(responses: Responses): number {
  const parent = Array.from({ length: responses.solvers }, (_, solver) => solver);
  const rootOf = (cell: number): number => {
    let root = responses.solver[cell] as number;
    while (parent[root] !== root) root = parent[root] as number;
    parent[responses.solver[cell] as number] = root;
    return root;
  };
  eachCell(responses, (cell, problem) => {
    parent[rootOf(cell)] = rootOf(responses.starts[problem] as number);
  });
  return parent.filter((root, solver) => root === solver).length;
}
