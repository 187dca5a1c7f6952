import type { IMPORT_RECORDS } from '../../core/records/imports.js';
import { BREAKPOINT_CENTRALITIES, BREAKPOINT_SIZES, TASK_TABLES } from '../../core/task-tables.js';
import { bulkTables, type StoredPart } from './part.js';

export const THEIR_FIGURES = ['failing_tests', ...BREAKPOINT_SIZES, ...BREAKPOINT_CENTRALITIES];

const latest = (table: string): string =>
  `(FROM stored.${table} QUALIFY rank() OVER (PARTITION BY set_name ORDER BY revision DESC) = 1)`;

export const IMPORT_PART: StoredPart<keyof typeof IMPORT_RECORDS> = {
  tables: {
    ...bulkTables('task_import_id', TASK_TABLES),
    task_imports: 'id TEXT, set_name TEXT, revision INT',
    breakpoint_lines: `set_name TEXT, revision INT, line INT, repo TEXT, repo_folder TEXT, fpath TEXT, function_name TEXT,
    exported_id TEXT, problem_id TEXT, rejection TEXT, ${THEIR_FIGURES.map((name) => `${name} DOUBLE`).join(', ')}`,
  },
  rowsOf: {
    task_import: (record) => ({ task_imports: [record] }),
    breakpoint_import: ({ problems, set_name, revision }) => ({
      breakpoint_lines: problems.map((problem) => ({ ...problem.theirs, ...problem, set_name, revision })),
    }),
  },
  views: {
    current_tasks: `SELECT i.set_name, t.* FROM ${latest('task_imports')} i JOIN stored.tasks t ON t.task_import_id = i.id`,
    breakpoint_problems: `FROM ${latest('breakpoint_lines')}`,
  },
};
