import { FUNCTION_METRICS, SCORE_NAMES } from '../../core/analysis-tables.js';
import type { DATASET_RECORDS } from '../../core/records/datasets.js';
import { findRecord } from '../../store/records.js';
import { readReserve, setId } from '../../store/sets.js';
import type { Workspace } from '../../store/workspace.js';
import type { StoredPart } from './part.js';

const MEMBER = `function_id TEXT, problem_id TEXT, repo_id TEXT, analysis_id TEXT, stratum TEXT,
    ${SCORE_NAMES.map((name) => `${name} DOUBLE`).join(', ')}`;
const CLUES =
  'mutator TEXT, invariant TEXT, bug_name TEXT, test_distance INT, in_traceback BOOLEAN, ochiai_rank DOUBLE';
const PROBLEM_COLUMNS = ['problem_id', 'set_name', 'repo_id', 'analysis_id', 'stratum', ...SCORE_NAMES].join(
  ', ',
);

const TOKENS = ['input', 'output', 'cached', 'cache_write', 'reasoning'];

/** Every corruption must be found, so the hardest one speaks for the problem. */
const worst = (values: (number | null)[]): number | null =>
  values.includes(null) ? null : Math.max(...(values as number[]));

/** Every function that a set can draw on for several corruptions, with its frozen scores. */
function partnersIn(workspace: Workspace, set_name: string): object[] {
  const set = findRecord(workspace, 'set', setId(set_name));
  return set
    ? [...set.members, ...readReserve(workspace, set)].map((member) => ({ ...member, set_name }))
    : [];
}

/** The largest among a problem's functions, or NULL if one of them has none. */
const largest = (alias: string, names: readonly string[]): string =>
  names
    .map((name) => `CASE WHEN count(${alias}.${name}) = count(*) THEN max(${alias}.${name}) END AS ${name}`)
    .join(', ');

export const DATASET_PART: StoredPart<keyof typeof DATASET_RECORDS> = {
  tables: {
    sets: 'name TEXT, holds TEXT, sql TEXT, seed BIGINT, selection TEXT, created_at TEXT',
    members: `set_name TEXT, ${MEMBER}`,
    candidates: `id TEXT, environment_id TEXT, method TEXT, n_corruptions INT, relation TEXT, function_id TEXT,
    outcome TEXT, failing INT[], base_id TEXT, held_out INT[], shown_failing_tests INT, ${CLUES}, is_crash BOOLEAN,
    functions_run INT, corruption_distance INT, patch_lines INT, patch_bytes INT`,
    parts: `problem_id TEXT, part INT, function_id TEXT, path TEXT, qualname TEXT, line INT, ${CLUES}`,
    mutants: `repo_id TEXT, environment_id TEXT, function_id TEXT, key TEXT, mutator TEXT, invariant TEXT, line INT,
    before TEXT, after TEXT, outcome TEXT, failing_tests INT, is_crash BOOLEAN, in_traceback BOOLEAN, id TEXT`,
    datasets: `id TEXT, set_name TEXT, method TEXT, n_corruptions INT, relation TEXT, revision INT, min_failing INT,
    settings TEXT`,
    partners: `set_name TEXT, ${MEMBER}`,
    dataset_entries: `dataset_id TEXT, ${MEMBER}, rejection TEXT, is_confirmed BOOLEAN, is_refill BOOLEAN`,
    bug_attempts: `repo_id TEXT, function_id TEXT, spec TEXT, max_iterations INT, test_budget INT, candidate_id TEXT,
    rejection TEXT, verdicts TEXT, stop_reason TEXT, tool_calls INT, test_runs INT, transcript TEXT, error TEXT,
    seconds DOUBLE, cost DOUBLE, ${TOKENS.map((kind) => `${kind}_tokens BIGINT`).join(', ')}`,
  },
  rowsOf: {
    set: (set) => ({
      sets: [{ ...set, selection: JSON.stringify(set.selection) }],
      members: set.members.map((member) => ({ ...member, set_name: set.name })),
    }),
    candidate: (candidate) => {
      const { id, targets, parts } = candidate;
      const hidden = new Set(candidate.held_out);
      return {
        candidates: [
          {
            ...candidate,
            ...candidate.features,
            ...parts[0],
            n_corruptions: targets.length,
            function_id: targets[0]?.function_id,
            shown_failing_tests: candidate.failing.filter((test) => !hidden.has(test)).length,
            test_distance: worst(parts.map((part) => part.test_distance)),
            ochiai_rank: worst(parts.map((part) => part.ochiai_rank)),
            in_traceback: parts.some((part) => part.in_traceback),
          },
        ],
        parts: parts.map((part, at) => ({ ...part, ...targets[at], problem_id: id, part: at + 1 })),
      };
    },
    mutant_screening: ({ mutants, ...screening }) => ({
      mutants: mutants.map((mutant) => ({ ...screening, ...mutant })),
    }),
    bug_attempt: (attempt) => ({
      bug_attempts: [
        { ...attempt, ...attempt.model, ...attempt.usage, verdicts: attempt.verdicts.join(', ') },
      ],
    }),
    dataset: (dataset, workspace) => ({
      partners: dataset.n_corruptions > 1 ? partnersIn(workspace, dataset.set_name) : [],
      datasets: [{ ...dataset, settings: JSON.stringify(dataset.settings) }],
      dataset_entries: dataset.entries.map((entry) => ({ ...entry, dataset_id: dataset.id })),
    }),
  },
  views: {
    current_entries: `
    SELECT d.set_name, d.method, d.n_corruptions, d.relation, d.min_failing, d.settings, e.* EXCLUDE (dataset_id)
    FROM (
      FROM stored.datasets
      QUALIFY row_number() OVER (PARTITION BY set_name, method, n_corruptions, relation ORDER BY revision DESC, id) = 1
    ) d
    JOIN stored.dataset_entries e ON e.dataset_id = d.id`,

    set_problems: `
    SELECT ${PROBLEM_COLUMNS} FROM stored.current_entries WHERE rejection IS NULL
    UNION ALL
    SELECT ${PROBLEM_COLUMNS} FROM stored.members WHERE problem_id IS NOT NULL`,

    // For problems with several corruptions. The scores are those of the set that made the problem.
    largest_metrics: `
    SELECT problem_id, analysis_id, ${largest(
      'f',
      FUNCTION_METRICS.map(({ name }) => name),
    )}
    FROM (SELECT DISTINCT problem_id, analysis_id FROM stored.set_problems) JOIN stored.parts USING (problem_id)
    LEFT JOIN stored.functions f USING (analysis_id, function_id)
    WHERE problem_id IN (SELECT problem_id FROM stored.parts WHERE part = 2) GROUP BY ALL`,
    largest_scores: `
    SELECT m.problem_id, m.set_name, ${largest('f', SCORE_NAMES)}
    FROM (SELECT problem_id, set_name FROM stored.set_problems) m
    JOIN (SELECT problem_id, set_name, created_at FROM stored.current_entries JOIN stored.sets ON name = set_name WHERE n_corruptions > 1) maker
      ON maker.problem_id = m.problem_id
    JOIN stored.parts p ON p.problem_id = m.problem_id
    LEFT JOIN stored.partners f ON f.set_name = maker.set_name AND f.function_id = p.function_id
    GROUP BY m.problem_id, m.set_name, maker.set_name, maker.created_at
    QUALIFY row_number() OVER (PARTITION BY m.problem_id, m.set_name ORDER BY maker.set_name <> m.set_name, maker.created_at) = 1`,
  },
};
