// The functions that a region can consist of, and the calls between them.
import { groupBy } from '../../../core/collections.js';
import { evidenceOf } from '../../../pytest/evidence.js';
import { decodeSource } from '../../../python/encoding.js';
import { functionSpans } from '../../../python/function-spans.js';
import { treeOf } from '../../../repos/snapshot.js';
import type { PreparedRepo } from '../prepared-repo.js';

/** A function or method, together with the functions nested in it. */
export interface Unit {
  id: string;
  path: string;
  /** The file and the class, for a method. */
  owner: string | null;
  /** The lines of code in its body. */
  lines: number;
  isTested: boolean;
  callees: Set<Unit>;
  callers: Set<Unit>;
}

export interface RepoUnits {
  /** In the order of the source. Stubs and functions that could not be parsed are left out. */
  all: Unit[];
  /** By function id. A nested function gives the unit around it. */
  byId: Map<string, Unit>;
}

export async function unitsOf({ stage, repo, ids, functions }: PreparedRepo): Promise<RepoUnits> {
  const { graph, spectrum } = await evidenceOf(stage.workspace, ids.trace_id);
  const tree = treeOf(stage.workspace, repo);
  const tested = spectrum && new Set(spectrum.coverage.map((row) => row.function_id));
  const byId = new Map<string, Unit>();
  for (const [path, inFile] of groupBy(functions.values(), (row) => row.path)) {
    const spanOf = functionSpans(decodeSource(tree.read(path)));
    for (const { function_id } of inFile) {
      const outer = graph.outermost(function_id);
      const { function_id: id, qualname } = outer;
      const lines = spanOf(outer)?.bodyLines;
      if (!lines || outer.is_stub || !outer.code_line_count) continue;
      const unit = byId.get(id) ?? {
        id,
        path,
        owner: qualname.includes('.') ? `${path}:${qualname.replace(/\.[^.]*$/, '')}` : null,
        lines,
        isTested: tested?.has(id) ?? true,
        callees: new Set(),
        callers: new Set(),
      };
      byId.set(function_id, unit);
    }
  }
  for (const { caller_id, callee_id } of [...graph.calls, ...(spectrum?.calls ?? [])]) {
    const [caller, callee] = [byId.get(caller_id), byId.get(callee_id)];
    if (!caller || !callee || caller === callee) continue;
    caller.callees.add(callee);
    callee.callers.add(caller);
  }
  return { all: [...new Set(byId.values())], byId };
}
