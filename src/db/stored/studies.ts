import type { STUDY_RECORDS } from '../../core/records/studies.js';
import { CALIBRATION_TABLES, IMPORTED_COLUMNS } from '../../core/study-tables.js';
import { bulkTables, type StoredPart } from './part.js';

export const STUDY_PART: StoredPart<keyof typeof STUDY_RECORDS> = {
  tables: {
    ...bulkTables('result_import_id', { imported_results: IMPORTED_COLUMNS }),
    ...bulkTables('calibration_id', CALIBRATION_TABLES),
    result_imports:
      'id TEXT, file TEXT, sha256 TEXT, format TEXT, set_name TEXT, attempts INT, imported_at TEXT',
    extra_columns: 'name TEXT, type TEXT',
    calibrations: 'id TEXT, revision INT, created_at TEXT, settings TEXT, runs TEXT[]',
  },
  rowsOf: {
    result_import: (record) => ({ result_imports: [record], extra_columns: record.extra_columns }),
    calibration: (record) => ({
      calibrations: [
        {
          ...record,
          settings: JSON.stringify(record.settings),
          runs: record.solvers.flatMap(({ runs }) => runs),
        },
      ],
    }),
  },
  views: {
    current_calibration: 'FROM stored.calibrations ORDER BY revision DESC, id LIMIT 1',
    current_results: `
    FROM stored.imported_results x
    ANTI JOIN (FROM stored.imported_results WHERE revision > 0) later
      ON later.run = x.run AND later.problem_id = x.problem_id AND later.sample = x.sample
      AND later.mode IS NOT DISTINCT FROM x.mode AND later.revision > coalesce(x.revision, 0)`,
  },
};
