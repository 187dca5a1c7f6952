// Views of problems from other tools.
import { PATCH_FEATURES, PLACEMENT_FEATURES, TASK_IDENTITY } from '../../core/task-tables.js';
import { THEIR_FIGURES } from '../stored/imports.js';
import { functionColumns, stored, type View, type ViewColumns } from './view.js';

const FEATURES = [...PATCH_FEATURES, ...PLACEMENT_FEATURES];

/** What `problems` says of our own problems in the columns that only tasks fill. */
export const TASK_MARKS: ViewColumns = Object.fromEntries(
  FEATURES.map(({ name, type, comment }) => [name, [`NULL::${type}`, `${comment}. For imported tasks only`]]),
);

/** The rows of `problems` that are imported tasks. */
export const TASK_PROBLEMS = `SELECT * EXCLUDE (task_import_id, base_commit, source, match, reason),
  failing_tests AS shown_failing_tests FROM stored.current_tasks`;

const tasks: View = {
  name: 'tasks',
  comment: 'One row per imported SWE-bench or SWE-smith instance. The view problems has its features',
  columns: { set_name: ['t.set_name', "The set's name"], ...stored('t', TASK_IDENTITY) },
  from: 'stored.current_tasks t',
};

const taskFunctions: View = {
  name: 'task_functions',
  comment: 'One row per imported task and existing function that its patch changes',
  columns: {
    set_name: ['t.set_name', "The set's name"],
    problem_id: ['f.problem_id', 'The task'],
    changed_lines: ['f.changed_lines', 'Lines that the patch removes from it, plus lines that it adds'],
    ...functionColumns('f'),
  },
  from: 'stored.task_functions f JOIN stored.current_tasks t USING (task_import_id, problem_id)',
};

const breakpointProblems: View = {
  name: 'breakpoint_problems',
  comment:
    "One row per problem of an imported file of Breakpoint's, kept or not, with the file's own figures",
  columns: {
    set_name: ['b.set_name', "The set's name"],
    line: ['b.line', 'Where it starts in the file'],
    repo: ['b.repo', "The repository's name"],
    fpath: ['b.fpath', 'The file, as given'],
    function_name: ['b.function_name', 'The function or class, as given'],
    problem_id: ['b.problem_id', 'The problem that it became'],
    rejection: ['b.rejection', 'Why it became none'],
    ...Object.fromEntries(
      THEIR_FIGURES.map((name) => [`their_${name}`, [`b.${name}`, `Breakpoint's ${name}`] as const]),
    ),
  },
  from: 'stored.breakpoint_problems b',
};

export const IMPORT_VIEWS: View[] = [tasks, taskFunctions, breakpointProblems];
