import { ANALYSIS_TABLES } from '../../core/analysis-tables.js';
import type { CODE_RECORDS } from '../../core/records/code.js';
import { SCORE_COLUMNS } from '../views/difficulty.js';
import { bulkTables, type StoredPart } from './part.js';

export const CODE_PART: StoredPart<keyof typeof CODE_RECORDS> = {
  tables: {
    ...bulkTables('analysis_id', ANALYSIS_TABLES),
    repos: `id TEXT, name TEXT, revision INT, origin TEXT, commit TEXT, snapshot TEXT, source_id TEXT,
    environment_id TEXT, analysis_only BOOL`,
    analyses: 'id TEXT, source_id TEXT, version INT, calls TEXT',
    // A copy of difficulty_scores, whose eleven windows DuckDB would run for every query on functions.
    scores: `function_id TEXT, ${Object.keys(SCORE_COLUMNS)
      .map((name) => `${name} DOUBLE`)
      .join(', ')}`,
  },
  rowsOf: {
    repo: (repo) => ({ repos: [repo] }),
    analysis: (analysis) => ({ analyses: [{ ...analysis, calls: analysis.tables.calls }] }),
  },
  views: {
    // A trace outlives a new analysis of the same code. Only what it says of the static calls does not.
    current_repos: `
    SELECT r.*, a.id AS analysis_id, t.id AS trace_id, t.can_swap, t.is_partial, t.preloaded,
      a.version AS analysis_version, t.calls = a.calls AS has_same_calls
    FROM (FROM stored.repos QUALIFY row_number() OVER (PARTITION BY name ORDER BY revision DESC, id) = 1) r
    LEFT JOIN (
      FROM stored.analyses QUALIFY row_number() OVER (PARTITION BY source_id ORDER BY version DESC) = 1
    ) a USING (source_id)
    LEFT JOIN (
      SELECT t.*, a.source_id, a.calls FROM stored.traces t JOIN stored.analyses a ON a.id = t.analysis_id
      QUALIFY row_number() OVER (PARTITION BY t.environment_id, a.source_id ORDER BY a.version DESC) = 1
    ) t ON t.environment_id = r.environment_id AND t.source_id = r.source_id`,
  },
};
