// Tasks from SWE-bench and SWE-smith. They are analysed, and never run.
import { z } from 'zod';
import { TASK_FEATURES } from '../difficulty/features/families.js';
import { SCORE_COLUMNS } from '../difficulty/prior.js';
import { FUNCTION_COLUMNS } from './analysis.js';
import { bulkRows, count, idSchema, setName } from './fields.js';
import { bulkTables, type Subject, storedTable } from './table.js';
import { shown } from './view.js';

const TASK_IDENTITY = {
  problem_id: ['VARCHAR', "The task's instance_id"],
  repo: ['VARCHAR', 'The repository, as the imported file names it'],
  method: [
    'VARCHAR',
    "The task's format: swe-bench, in which the patch is the fix, or swe-smith, in which the patch is the bug",
  ],
  base_commit: ['VARCHAR', 'The commit that the task starts from, as the imported file gives it'],
  created_on: ['DATE', "The day of the task's created_at, in UTC"],
  problem_statement: ['VARCHAR', 'The text that tells the solver what to do'],
  source: [
    'VARCHAR',
    'The code that was analysed. It is the base commit if that was available, and otherwise a substitute such as a release',
  ],
  match: [
    'VARCHAR',
    'How well the patch matches the analysed code: exact, approximate (the hunks were located by their context in other code), partial or none',
  ],
  reason: ['VARCHAR', 'Why the match is partial or none'],
} as const;

const CHANGED_FUNCTION = {
  problem_id: ['VARCHAR', 'The task'],
  changed_lines: [
    'INTEGER',
    'The lines that the patch removes from the function, plus the lines that it adds',
  ],
  ...FUNCTION_COLUMNS,
} as const;

export const TASK_TABLES = {
  tasks: { ...TASK_IDENTITY, ...TASK_FEATURES, ...FUNCTION_COLUMNS, ...SCORE_COLUMNS },
  task_functions: { ...CHANGED_FUNCTION, ...SCORE_COLUMNS },
};

const taskImport = z.object({
  set_name: setName,
  /** Increases each time that the set's file is imported with a different outcome. The highest revision is current. */
  revision: count,
  tables: bulkRows,
});

const imports = storedTable(taskImport, (record) => [record], { id: idSchema, ...taskImport.shape });

/** The rows of `problems` that are imported tasks. */
export const TASK_PROBLEMS = `SELECT * EXCLUDE (task_import_id, base_commit, created_on, problem_statement, source, match, reason)
  REPLACE (failing_tests AS shown_failing_tests) FROM stored.current_tasks`;

export const TASK = {
  records: { task_import: taskImport },
  tables: { ...bulkTables('task_import_id', TASK_TABLES), task_imports: imports },
  internalViews: {
    current_tasks: `SELECT i.set_name, t.*
    FROM (FROM stored.task_imports QUALIFY rank() OVER (PARTITION BY set_name ORDER BY revision DESC) = 1) i
    JOIN stored.tasks t ON t.task_import_id = i.id`,
  },
  views: [
    {
      name: 'tasks',
      comment: 'One row per imported SWE-bench or SWE-smith instance. The view problems has its features',
      columns: shown('t', { ...imports.columns, ...TASK_IDENTITY }),
      from: 'stored.current_tasks t',
    },
    {
      name: 'task_functions',
      comment: "One row for each existing function that an imported task's patch changes",
      columns: { ...shown('t', imports.columns), ...shown('f', CHANGED_FUNCTION) },
      from: 'stored.task_functions f JOIN stored.current_tasks t USING (task_import_id, problem_id)',
    },
  ],
} satisfies Subject;
