// Views of imported results and of calibrations.
import { CALIBRATION_TABLES, IMPORTED_COLUMNS } from '../../core/study-tables.js';
import { problems } from './datasets.js';
import { stored, type View, type ViewColumns } from './view.js';

/** What `results` says of our own attempts in the columns that only imported ones fill. */
export const IMPORT_MARKS: ViewColumns = {
  is_imported: ['false', 'It came from "import results"'],
  extra: ['NULL::JSON', "An imported file's other columns, as in extra->>'name'"],
};

const inFile = IMPORTED_COLUMNS.map(({ name }) => name).filter(
  (name) => name !== 'extra' && name !== 'revision',
);
const ofProblem = Object.keys(problems.columns).filter(
  (name) => name !== 'problem_id' && name !== 'set_name',
);

/** The imported rows of `results`. A problem that the workspace knows brings its features, from their own set if it is there. */
export const IMPORTED_RESULTS = `SELECT true AS is_imported, x.extra::JSON AS extra,
    left(sha256(concat_ws(chr(10), x.run, x.problem_id, x.mode, x.sample)), 20) AS attempt_id,
    ${[
      ...inFile.filter((name) => !ofProblem.includes(name)).map((name) => `x.${name}`),
      ...ofProblem.map((name) =>
        inFile.includes(name) ? `coalesce(p.${name}, x.${name}) AS ${name}` : `p.${name}`,
      ),
    ].join(', ')}
  FROM stored.current_results x
  LEFT JOIN (
    SELECT i.set_name AS imported_into, p.* FROM problems p, (SELECT DISTINCT set_name FROM stored.result_imports) i
    QUALIFY row_number() OVER (PARTITION BY i.set_name, problem_id
      ORDER BY p.set_name <> i.set_name, n_corruptions IS NULL, function_id IS NULL, p.set_name) = 1
  ) p ON p.problem_id = x.problem_id AND p.imported_into = x.set_name`;

const imports: View = {
  name: 'imports',
  comment: 'One row per file that "import results" took attempts from',
  columns: {
    file: ['i.file', "The file's name"],
    sha256: ['i.sha256', 'The hash of its bytes'],
    format: ['i.format', 'The format that was detected'],
    set_name: ['i.set_name', 'The set_name of its rows in results'],
    attempts: ['i.attempts', 'Attempts that it added'],
    imported_at: ['i.imported_at', 'When, in UTC'],
  },
  from: 'stored.result_imports i',
};

const calibrated = (name: keyof typeof CALIBRATION_TABLES, row: string): View => ({
  name,
  comment: `One row per ${row}, from the latest "calibrate"`,
  columns: stored('t', CALIBRATION_TABLES[name]),
  from: `stored.${name} t JOIN stored.current_calibration c ON c.id = t.calibration_id`,
});

export const STUDY_VIEWS: View[] = [
  imports,
  calibrated('abilities', 'configuration of an agent'),
  calibrated('problem_difficulty', 'problem, tried or not'),
  calibrated('function_difficulty', 'function'),
];
