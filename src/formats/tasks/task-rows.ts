// One task's rows: how well its patch was placed, the functions that it changes, and its features.
import { groupBy, sum } from '../../core/collections.js';
import { compareText } from '../../core/ids.js';
import { CallGraph } from '../../corruptions/call-graph.js';
import { placeFile } from './changed-functions.js';
import { fixOf } from './fix.js';
import type { Instance } from './instances.js';
import type { CodeSource, MeasuredCode } from './measured-code.js';
import { noveltyOf, patchFeatures } from './patch-features.js';

export type Match = 'exact' | 'approximate' | 'partial' | 'none';

export interface TaskRows {
  task: { problem_id: string; match: Match; reason: string | null } & Record<string, unknown>;
  functions: object[];
}

function unplaced(instance: Instance, reason: string | null): TaskRows['task'] {
  const { id, repo, method, commit } = instance;
  return {
    problem_id: id,
    repo,
    method,
    base_commit: commit,
    match: 'none',
    reason,
    ...patchFeatures(instance, fixOf(instance)),
  };
}

export const withoutCode = (instance: Instance, reason: string): TaskRows => ({
  task: unplaced(instance, reason),
  functions: [],
});

/** A wheel lacks the src/ or lib/ of its repository, and a project may have moved into one. */
function findFile(code: MeasuredCode, path: string): string | undefined {
  const bare = path.replace(/^(src|lib)\//, '');
  return [path, bare, `src/${bare}`, `lib/${bare}`].find((place) => Object.hasOwn(code.files, place));
}

export function taskMapper(code: MeasuredCode, source: CodeSource): (instance: Instance) => TaskRows {
  const byPath = groupBy(code.functions, ({ path }) => path);
  const graph = new CallGraph(code.functions, code.calls);
  const callers = groupBy(code.calls, ({ callee_id }) => callee_id);
  return (instance) => {
    const edited = instance.changes.filter(
      ({ path, isNew, hunks }) => path.endsWith('.py') && !isNew && hunks.length > 0,
    );
    const placements = edited.flatMap((change) => {
      const path = findFile(code, change.path);
      return path === undefined ? [] : placeFile(change, code.files[path] as string, byPath.get(path) ?? []);
    });
    const hunks = sum(edited.map((change) => change.hunks.length));
    const placed = sum(placements.map(({ placedHunks }) => placedHunks));
    const changed = placements.flatMap((file) => [...file.changed]);
    const reason =
      placed < hunks ? `${hunks - placed} of its ${hunks} hunks have no place in the source files` : null;
    const task = { ...unplaced(instance, reason), source: source.label };
    if (placed === 0 && changed.length === 0)
      return { task: { ...task, reason: reason ?? 'it changes no existing Python file' }, functions: [] };

    changed.sort(
      ([a, more], [b, fewer]) => fewer - more || compareText(a.path, b.path) || a.start_line - b.start_line,
    );
    const ids = changed.map(([row]) => row.function_id);
    const furthest = ids.reduce(
      (most, id) => ids.reduce((far, other) => Math.max(far, graph.hops(id, other)), most),
      0,
    );
    const isExact = source.isExact && placements.every((file) => file.isExact);
    const fileOf = (path: string): string => code.files[findFile(code, path) ?? ''] ?? '';
    return {
      task: {
        ...changed[0]?.[0],
        ...task,
        ...noveltyOf(fixOf(instance), fileOf, instance.method === 'swe-smith'),
        match: reason ? 'partial' : isExact ? 'exact' : 'approximate',
        functions_changed: ids.length,
        edits_outside_functions: sum(placements.map(({ outside }) => outside)),
        callers: ids.length
          ? new Set(ids.flatMap((id) => callers.get(id) ?? []).map(({ caller_id }) => caller_id)).size
          : null,
        corruption_distance: ids.length > 1 && Number.isFinite(furthest) ? furthest : null,
      },
      functions: changed.map(([row, changed_lines]) => ({ ...row, problem_id: instance.id, changed_lines })),
    };
  };
}
