// Looks up the workspace's problems, for the formats that do not fully identify their problems.
import { readRows } from '../../db/read.js';
import type { Workspace } from '../../store/workspace.js';

/** One corrupted function of a problem, under a name that Breakpoint could have given it. */
export interface KnownFunction {
  problem_id: string;
  /** The id that the problem had in the workspace that exported it. */
  exported_id: string | null;
  set_name: string;
  repo_names: string[];
  path: string;
  name: string;
  /** The names of all the problem's functions, sorted and joined by commas. */
  names: string;
  is_removal: boolean;
}

export interface KnownProblems {
  functions(): Promise<KnownFunction[]>;
  /** Empty where the user named no set. */
  idsOfSet(): Promise<Set<string>>;
}

const FUNCTIONS = `
  WITH named AS (
    SELECT problem_id, path, qualname AS name, NULL AS exported_id, NULL AS folder,
      string_agg(qualname, ',' ORDER BY qualname) OVER (PARTITION BY problem_id) AS names
    FROM problem_parts
    UNION ALL
    -- Breakpoint names a nested function by the last one or two parts of its name, if no earlier function fits those.
    SELECT problem_id, path, name, NULL, NULL, name FROM (
      SELECT DISTINCT p.problem_id, p.path, p.qualname, m.analysis_id, array_to_string(string_split(p.qualname, '.')[-n:], '.') AS name
      FROM problem_parts p JOIN stored.set_problems m USING (problem_id), range(1, 3) AS lengths(n)
      WHERE len(string_split(p.qualname, '.')) > n AND p.problem_id NOT IN (SELECT problem_id FROM problem_parts WHERE part > 1)
    ) s WHERE qualname = (
      SELECT arg_min(f.qualname, (len(string_split(f.qualname, '.')), f.start_line)) FROM stored.functions f
      WHERE f.analysis_id = s.analysis_id AND f.path = s.path AND ends_with('.' || f.qualname, '.' || s.name)
    )
    UNION ALL
    SELECT problem_id, fpath, function_name, exported_id, repo_folder, function_name FROM stored.breakpoint_problems
  )
  SELECT n.* EXCLUDE (folder), p.set_name, [p.repo, coalesce(n.folder, p.repo)] AS repo_names, p.method = 'remove' AS is_removal
  FROM named n JOIN problems p USING (problem_id) WHERE $set IS NULL OR p.set_name = $set
  ORDER BY set_name, problem_id`;

export function knownProblems(workspace: Workspace, set: string | undefined): KnownProblems {
  const params = { set: set ?? null };
  let functions: Promise<KnownFunction[]> | undefined;
  return {
    functions: () => (functions ??= readRows(workspace, FUNCTIONS, params)),
    async idsOfSet() {
      const rows = await readRows<{ problem_id: string }>(
        workspace,
        'SELECT problem_id FROM problems WHERE set_name = $set ORDER BY 1',
        params,
      );
      return new Set(rows.map(({ problem_id }) => problem_id));
    },
  };
}
