import type { Columns } from '../../core/columns.js';
import { sqlName } from '../../db/connection.js';
import type { Snapshot } from '../../db/explorer/snapshot.js';
import { CODE_METRICS, FUNCTION_FEATURES } from '../../difficulty/features/families.js';
import { decodeSource } from '../../python/encoding.js';
import { LineTable } from '../../python/lines.js';
import { Tree } from '../../repos/tree.js';
import { isNumeric, type OwnColumn } from '../../schema/own-column.js';
import type { Workspace } from '../../store/workspace.js';
import type { Fields, FirstRows, FunctionDetail, Metric, Neighbour, OwnValues, ProblemRow } from '../api.js';
import { HttpError } from '../reply.js';
import { attemptsWhere, firstRows, ownFunctionColumns } from './prepare.js';

type ReadApart = 'source' | 'metrics' | 'labels' | 'callers' | 'callees' | 'tests' | 'problems' | 'attempts';
type FoundFunction = Fields & Omit<FunctionDetail, ReadApart> & { snapshot: string; end_line: number };

const CURRENT = `
  SELECT r.snapshot, true AS is_current, true AS is_analysed, r.trace_id IS NOT NULL AS is_traced,
    coalesce(r.is_partial, false) AS is_partial, f.*
  FROM memory.functions f JOIN stored.current_repos r ON r.name = f.repo WHERE function_id = $id`;

/** A set keeps its own snapshot, so a problem can name a function that has since been deleted. */
const FORMER = `
  SELECT f.*, r.name AS repo, r.snapshot, NULL AS difficulty, NULL AS covering_tests, NULL AS failing_tests,
    false AS is_current, false AS is_traced, false AS is_partial,
    r.name IN (SELECT name FROM stored.current_repos WHERE analysis_id IS NOT NULL) AS is_analysed
  FROM stored.functions f JOIN stored.analyses a ON a.id = f.analysis_id JOIN stored.repos r USING (source_id)
  WHERE function_id = $id ORDER BY r.revision DESC LIMIT 1`;

const PROBLEMS = `
  SELECT problem_id, string_agg(set_name, ', ' ORDER BY set_name) AS sets, method, part.mutator, n_corruptions, failing_tests
  FROM problems JOIN (FROM stored.parts WHERE function_id = $id) part USING (problem_id)
  GROUP BY ALL ORDER BY n_corruptions, method, problem_id`;

const OF_FUNCTION = 'problem_id IN (SELECT problem_id FROM stored.parts WHERE function_id = $id)';

const TESTS = `
  SELECT test_id,
    CASE WHEN (SELECT failing_tests FROM memory.functions WHERE function_id = $id) IS NOT NULL
      THEN test_id IN (SELECT test_id FROM removal_failures WHERE function_id = $id) END AS fails
  FROM coverage WHERE function_id = $id`;

async function metricsOf(snapshot: Snapshot, found: FoundFunction, own: OwnColumn[]): Promise<Metric[]> {
  const names = [...own.flatMap(({ name, type }) => (isNumeric(type) ? name : [])), ...CODE_METRICS];
  // Rounded as in difficulty_scores, so that equal sums stay tied.
  const below = (name: string): string =>
    `avg((1 + sign(round(own.${name}, 14) - round(f.${name}, 14))) / 2)`;
  const shares = names
    .map(sqlName)
    .map((name) => `[${below(name)}, ${below(name)} FILTER (f.repo = own.repo)] AS ${name}`);
  const [ranks] = await snapshot.rows<Record<string, (number | null)[]>>(
    `SELECT ${shares.join(', ')} FROM memory.functions f, (FROM memory.functions WHERE function_id = $id) own`,
    { id: found.function_id },
  );
  return names.map((name) => {
    const [, comment = 'Your own column'] = (FUNCTION_FEATURES as Columns)[name] ?? [];
    const [in_workspace = null, in_repo = null] = ranks?.[name] ?? [];
    return { name, comment, value: (found[name] ?? null) as number | null, in_workspace, in_repo };
  });
}

/** The view `calls` joins all edges of the workspace before it filters them, so this reads the two tables. */
function neighbours(
  snapshot: Snapshot,
  id: string,
  own: string,
  other: string,
): Promise<FirstRows<Neighbour>> {
  const edges = (table: string, key: string): string =>
    `SELECT ${other} AS function_id, '${table}' AS kind FROM stored.${table} JOIN stored.current_repos USING (${key}) WHERE ${own} = $id`;
  return firstRows(
    snapshot,
    `SELECT function_id, qualname, path, start_line, bool_or(kind = 'calls') AS is_static, bool_or(kind <> 'calls') AS is_observed
     FROM (${edges('calls', 'analysis_id')} UNION ALL ${edges('observed_calls', 'trace_id')})
     JOIN memory.functions USING (function_id) GROUP BY ALL`,
    id,
    'is_observed DESC, is_static DESC, qualname, function_id',
  );
}

function sourceOf(workspace: Workspace, { snapshot, path, start_line, end_line }: FoundFunction): string {
  const lines = new LineTable(decodeSource(Tree.open(workspace, snapshot).read(path)));
  return Array.from({ length: end_line - start_line + 1 }, (_, at) => lines.textOf(start_line + at)).join(
    '\n',
  );
}

export async function functionDetail(
  snapshot: Snapshot,
  { id }: { id: string },
  workspace: Workspace,
): Promise<FunctionDetail> {
  const found =
    (await snapshot.rows<FoundFunction>(CURRENT, { id }))[0] ??
    (await snapshot.rows<FoundFunction>(FORMER, { id }))[0];
  if (!found) {
    const tasks = await snapshot.rows('SELECT 1 FROM task_functions WHERE function_id = $id', { id });
    throw new HttpError(
      404,
      tasks.length
        ? 'This function belongs to an imported task, and its code is not kept. The view task_functions has its metrics.'
        : `There is no function "${id}" in this workspace.`,
    );
  }
  const own = await snapshot.once(ownFunctionColumns);
  const labels = Object.fromEntries(
    own.flatMap(({ name, type }) => (isNumeric(type) ? [] : [[name, found[name] ?? null]])),
  ) as OwnValues;
  const [metrics, callers, callees, tests, problems, attempts] = await Promise.all([
    metricsOf(snapshot, found, own),
    neighbours(snapshot, id, 'callee_id', 'caller_id'),
    neighbours(snapshot, id, 'caller_id', 'callee_id'),
    firstRows<FunctionDetail['tests']['items'][number]>(snapshot, TESTS, id, 'fails DESC, test_id'),
    snapshot.rows<ProblemRow>(PROBLEMS, { id }),
    attemptsWhere(snapshot, OF_FUNCTION, id),
  ]);
  const source = sourceOf(workspace, found);
  return { ...found, function_id: id, source, metrics, labels, callers, callees, tests, problems, attempts };
}
