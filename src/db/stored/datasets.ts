import type { DATASET_RECORDS } from '../../core/records/datasets.js';
import type { StoredPart } from './part.js';

export const SCORE_NAMES = [
  'difficulty',
  'local_difficulty',
  'system_difficulty',
  'local_difficulty_in_repo',
  'system_difficulty_in_repo',
] as const;

const memberColumns = ['set_name', 'repo_id', 'analysis_id', 'stratum', ...SCORE_NAMES]
  .map((name) => `m.${name}`)
  .join(', ');

export const DATASET_PART: StoredPart<keyof typeof DATASET_RECORDS> = {
  tables: {
    sets: 'name TEXT, holds TEXT, sql TEXT, seed BIGINT, selection TEXT, created_at TEXT',
    members: `set_name TEXT, function_id TEXT, problem_id TEXT, repo_id TEXT, analysis_id TEXT, stratum TEXT,
    ${SCORE_NAMES.map((name) => `${name} DOUBLE`).join(', ')}`,
    candidates: `id TEXT, environment_id TEXT, method TEXT, n_corruptions INT, function_id TEXT, outcome TEXT,
    failing INT[]`,
    datasets: 'id TEXT, set_name TEXT, method TEXT, revision INT, min_failing INT',
    dataset_entries: 'dataset_id TEXT, function_id TEXT, problem_id TEXT, rejection TEXT',
  },
  rowsOf: {
    set: (set) => ({
      sets: [{ ...set, selection: JSON.stringify(set.selection) }],
      members: set.members.map((member) => ({ ...member, set_name: set.name })),
    }),
    candidate: (candidate) => ({
      candidates: [
        {
          ...candidate,
          n_corruptions: candidate.targets.length,
          function_id: candidate.targets[0]?.function_id,
        },
      ],
    }),
    dataset: (dataset) => ({
      datasets: [dataset],
      dataset_entries: dataset.entries.map((entry) => ({ ...entry, dataset_id: dataset.id })),
    }),
  },
  views: {
    current_entries: `
    SELECT d.set_name, d.method, d.min_failing, e.function_id, e.problem_id, e.rejection
    FROM (
      FROM stored.datasets QUALIFY row_number() OVER (PARTITION BY set_name, method ORDER BY revision DESC, id) = 1
    ) d
    JOIN stored.dataset_entries e ON e.dataset_id = d.id`,

    set_problems: `
    SELECT e.problem_id, ${memberColumns}
    FROM stored.current_entries e JOIN stored.members m USING (set_name, function_id)
    WHERE e.rejection IS NULL
    UNION ALL
    SELECT m.problem_id, ${memberColumns} FROM stored.members m WHERE m.problem_id IS NOT NULL`,
  },
};
