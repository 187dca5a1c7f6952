// Builds one task's rows: how well its patch matched the code, the functions that it changes, and its features.
import { groupBy, sum } from '../../core/collections.js';
import { compareText } from '../../core/hash.js';
import { measureTask } from '../../difficulty/features/families.js';
import type { ImportedTask } from '../../difficulty/features/family.js';
import { CallGraph } from '../../difficulty/measures/call-graph.js';
import { placeFile } from './changed-functions.js';
import { taskOf } from './fix.js';
import type { Instance } from './instances.js';
import type { CodeSource, MeasuredCode } from './measured-code.js';

export type Match = 'exact' | 'approximate' | 'partial' | 'none';

export interface TaskRows {
  task: { problem_id: string; match: Match; reason: string | null } & Record<string, unknown>;
  functions: object[];
}

function rowOf(
  instance: Instance,
  reason: string | null,
  placement?: ImportedTask['placement'],
): TaskRows['task'] {
  const { id, repo, method, commit, created, statement } = instance;
  return {
    problem_id: id,
    repo,
    method,
    base_commit: commit,
    created_on: created === null ? null : new Date(created).toJSON()?.slice(0, 10),
    problem_statement: statement,
    match: 'none',
    reason,
    ...measureTask({ ...taskOf(instance), placement }),
  };
}

export const withoutCode = (instance: Instance, reason: string): TaskRows => ({
  task: rowOf(instance, reason),
  functions: [],
});

/** Also tries the path with and without src/ or lib/. Wheels omit these folders, and projects move their code. */
function findFile(code: MeasuredCode, path: string): string | undefined {
  const bare = path.replace(/^(src|lib)\//, '');
  return [path, bare, `src/${bare}`, `lib/${bare}`].find((place) => Object.hasOwn(code.files, place));
}

export function taskMapper(code: MeasuredCode, source: CodeSource): (instance: Instance) => TaskRows {
  const byPath = groupBy(code.functions, ({ path }) => path);
  const graph = new CallGraph(code.functions, code.calls);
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
    if (placed === 0 && changed.length === 0)
      return {
        task: { ...rowOf(instance, reason ?? 'it changes no existing Python file'), source: source.label },
        functions: [],
      };

    changed.sort(
      ([a, more], [b, fewer]) => fewer - more || compareText(a.path, b.path) || a.start_line - b.start_line,
    );
    const isExact = source.isExact && placements.every((file) => file.isExact);
    const placement = {
      functions: changed.map(([row]) => row.function_id),
      editsOutside: sum(placements.map(({ outside }) => outside)),
      graph,
      readFile: (path: string): string => code.files[findFile(code, path) ?? ''] ?? '',
      holdsFix: instance.method === 'swe-smith',
    };
    return {
      task: {
        ...changed[0]?.[0],
        ...rowOf(instance, reason, placement),
        source: source.label,
        match: reason ? 'partial' : isExact ? 'exact' : 'approximate',
      },
      functions: changed.map(([row, changed_lines]) => ({ ...row, problem_id: instance.id, changed_lines })),
    };
  };
}
