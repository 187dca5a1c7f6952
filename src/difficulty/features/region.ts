// How much code a removal takes out, and the shape of a region.
import { groupBy, sum } from '../../core/collections.js';
import type { RowOf } from '../../core/columns.js';
import { decodeSource } from '../../python/encoding.js';
import { functionSpans } from '../../python/function-spans.js';
import type { Call, Measured } from '../measures/call-graph.js';
import { removedLines } from '../measures/removed-lines.js';
import type { ConfirmedBug, Family } from './family.js';

const ofRegion = <Type extends string>(type: Type, comment: string) =>
  [type, `For a region: ${comment}`] as const;

const columns = {
  removed_lines: [
    'INTEGER',
    'For a removal: the number of lines of code in the bodies that were removed, those of dropped helpers included. Signatures, docstrings, comments and blank lines are not counted',
  ],
  removed_functions: ofRegion(
    'INTEGER',
    'the number of its functions, dropped helpers included. Nested functions are not counted',
  ),
  dropped_functions: ofRegion('INTEGER', 'the number of private helpers that --drop-private deleted'),
  removed_files: ofRegion('INTEGER', 'the number of files that hold its functions'),
  region_depth: ofRegion(
    'INTEGER',
    'the largest number of calls that are needed to get from one of its functions to another one that it reaches, without leaving the region',
  ),
  calls_inside: ofRegion('INTEGER', 'the number of edges of the static call graph between its functions'),
  calls_in: ofRegion('INTEGER', 'the number of static edges from the remaining code to its functions'),
  calls_out: ofRegion('INTEGER', 'the number of static edges from its functions to the remaining code'),
  docstring_share: ofRegion(
    'DOUBLE',
    'the share of its functions whose docstring the agent sees. A dropped helper shows none',
  ),
  tested_share: ofRegion(
    'DOUBLE',
    'the share of its functions that run during the tests or at import. NULL if the tests could not be traced',
  ),
  total_cyclomatic: ofRegion('INTEGER', 'the sum of cyclomatic over its functions'),
  total_cognitive: ofRegion('INTEGER', 'the sum of cognitive over its functions'),
  total_halstead_volume: ofRegion('DOUBLE', 'the sum of halstead_volume over its functions'),
  mean_harmonic: ofRegion('DOUBLE', 'the mean of harmonic over its functions'),
} as const;

function depthOf(calls: Call[]): number {
  const from = groupBy(calls, (call) => call.caller_id);
  let deepest = 0;
  for (const start of from.keys()) {
    const depths = new Map([[start, 0]]);
    for (const [id, depth] of depths) {
      deepest = Math.max(deepest, depth);
      for (const { callee_id } of from.get(id) ?? [])
        if (!depths.has(callee_id)) depths.set(callee_id, depth + 1);
    }
  }
  return deepest;
}

function shapeOf({
  targets,
  dropped,
  graph,
  spectrum,
}: ConfirmedBug): Partial<Record<keyof RowOf<typeof columns>, number | null>> {
  const rows = [...targets, ...dropped].map(({ function_id }) => graph.locate(function_id));
  const inside = new Set(rows.map(({ function_id }) => function_id));
  // The calls of a nested function count as calls of the function around it.
  const edges = new Map<string, Call>();
  for (const call of graph.calls) {
    const caller_id = graph.outermost(call.caller_id).function_id;
    const callee_id = graph.outermost(call.callee_id).function_id;
    if (caller_id !== callee_id) edges.set(caller_id + callee_id, { caller_id, callee_id });
  }
  const between = (isFromInside: boolean, isToInside: boolean): Call[] =>
    [...edges.values()].filter(
      (call) => inside.has(call.caller_id) === isFromInside && inside.has(call.callee_id) === isToInside,
    );
  const callsInside = between(true, true);
  const total = (metric: keyof Measured): number => sum(rows.map((row) => Number(row[metric])));
  return {
    removed_functions: rows.length,
    dropped_functions: dropped.length,
    removed_files: new Set(rows.map(({ path }) => path)).size,
    region_depth: depthOf(callsInside),
    calls_inside: callsInside.length,
    calls_in: between(false, true).length,
    calls_out: between(true, false).length,
    docstring_share: rows.slice(0, targets.length).filter((row) => row.docstring_lines).length / rows.length,
    tested_share: spectrum
      ? spectrum.coverage.filter((row) => inside.has(row.function_id)).length / rows.length
      : null,
    total_cyclomatic: total('cyclomatic'),
    total_cognitive: total('cognitive'),
    total_halstead_volume: total('halstead_volume'),
    mean_harmonic: total('harmonic') / rows.length,
  };
}

export const region = {
  name: 'region',
  columns,
  ofBug(bug) {
    if (bug.method !== 'remove') return {};
    const removed_lines = removedLines([...bug.targets, ...bug.dropped], (path) =>
      functionSpans(decodeSource(bug.original(path))),
    );
    return { removed_lines, ...(bug.relation === 'region' && shapeOf(bug)) };
  },
} satisfies Family<typeof columns>;
