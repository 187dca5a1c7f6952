// SQL that works out the values of the user's own columns for each function, member, problem and agent.
import type { OwnColumn, OwnSubject } from '../schema/own-column.js';
import { sqlName, sqlString } from './connection.js';

export interface ShownColumn extends OwnColumn {
  subject: OwnSubject;
  source: string;
  /** The record with the imported values. Absent if only sets store the column. */
  id?: string;
  /** The sets that froze the column, each with the name under which it did so. */
  frozen: { set_name: string; name: string }[];
}

/** SQL that turns rows of keys and values into one row for each key. `rowsOf` picks the rows of a column. */
const widened = (
  keys: string,
  from: string,
  columns: ShownColumn[],
  rowsOf: (column: ShownColumn) => string,
): string =>
  `SELECT ${keys}, ${columns.map((one) => `(any_value(value) FILTER (${rowsOf(one)}))::${one.type} AS ${sqlName(one.name)}`).join(', ')}
   FROM ${from} GROUP BY ALL`;

function imported(keys: string, from: string, columns: ShownColumn[]): string {
  const ids = ["''", ...columns.flatMap(({ id }) => (id ? sqlString(id) : []))];
  return widened(
    keys,
    `${from} WHERE feature_import_id IN (${ids.join(', ')})`,
    columns,
    ({ id = '' }) => `feature_import_id = ${sqlString(id)}`,
  );
}

/** A function has its value in the snapshot that was measured, and in any other snapshot where its text is the same. */
const FUNCTION_VALUES = `stored.feature_values v JOIN (
    SELECT analysis_id, function_id, source_id, md5(source) AS code_hash
    FROM stored.functions JOIN stored.analyses ON id = analysis_id LEFT JOIN stored.function_source USING (analysis_id, function_id)
  ) f ON f.function_id = v.subject_id AND (f.source_id = v.source_id OR f.code_hash = v.code_hash)`;

/** Every problem in `problems` or `results`. `home` is the set whose features it has, if the workspace made it. */
const PROBLEMS = `(
    SELECT set_name, problem_id, set_name AS home, analysis_id FROM stored.set_problems
    UNION ALL
    SELECT i.set_name, problem_id, h.home, h.analysis_id
    FROM (SELECT set_name, problem_id FROM stored.current_tasks UNION SELECT set_name, problem_id FROM stored.imported_results) i
    ANTI JOIN stored.set_problems USING (set_name, problem_id)
    LEFT JOIN (
      SELECT problem_id, min(set_name) AS home, arg_min(analysis_id, set_name) AS analysis_id FROM stored.set_problems GROUP BY 1
    ) h USING (problem_id)
  )`;

/** SQL for the tables of values, by name. Their keys start with #, which no column of a user's does. */
export function valueTables(all: ShownColumn[]): Record<string, string> {
  const of = (subject: OwnSubject): ShownColumn[] => all.filter((column) => column.subject === subject);
  const ofSets = all.filter(({ subject }) => subject !== 'agents');
  const frozenRows = ({ frozen }: ShownColumn): string =>
    frozen
      .map((one) => `set_name = ${sqlString(one.set_name)} AND name = ${sqlString(one.name)}`)
      .join(' OR ') || 'false';
  // A set of functions that came from a bundle also has values for its problems.
  const shownValue = ({ name, subject, frozen }: ShownColumn, set: string): string => {
    const current = `${subject === 'functions' ? 'f' : 'q'}.${sqlName(name)}`;
    const sets = frozen.map(({ set_name }) => sqlString(set_name)).join(', ');
    return sets
      ? `if(${set} IN (${sets}), coalesce(zp.${sqlName(name)}, z.${sqlName(name)}), ${current})`
      : current;
  };
  const joins = (set: string, part: string): string => `
    LEFT JOIN stored.own_by_analysis f ON f."#analysis" = m.analysis_id AND f."#id" = ${part}.function_id
    LEFT JOIN stored.own_by_problem q ON q."#id" = m.problem_id
    LEFT JOIN stored.own_frozen z ON z."#set" = ${set} AND z."#id" = ${part}.function_id
    LEFT JOIN stored.own_frozen zp ON zp."#set" = ${set} AND zp."#id" = m.problem_id`;
  // As for a built-in metric, a problem with several corruptions gets the largest value. Text must be the same in all.
  const largest = (column: ShownColumn): string => {
    const value = shownValue(column, 'm.home');
    const agrees = column.type === 'VARCHAR' ? `min(${value}) = max(${value})` : 'true';
    return `CASE WHEN count(${value}) = count(*) AND ${agrees} THEN max(${value}) END AS ${sqlName(column.name)}`;
  };
  return {
    own_by_analysis: imported(
      'analysis_id AS "#analysis", function_id AS "#id"',
      FUNCTION_VALUES,
      of('functions'),
    ),
    own_by_problem: imported('subject_id AS "#id"', 'stored.feature_values', of('problems')),
    own_frozen: widened(
      'set_name AS "#set", subject_id AS "#id"',
      'stored.frozen_values',
      ofSets,
      frozenRows,
    ),
    own_of_agents: imported('subject_id AS "#id"', 'stored.feature_values', of('agents')),
    own_of_functions: `FROM stored.own_by_analysis WHERE "#analysis" IN (SELECT analysis_id FROM stored.current_repos)`,
    own_of_members: `SELECT m.set_name AS "#set", coalesce(m.problem_id, m.function_id) AS "#id",
        ${ofSets.map((column) => `${shownValue(column, 'm.set_name')} AS ${sqlName(column.name)}`).join(', ')}
      FROM stored.members m ${joins('m.set_name', 'm')}`,
    own_of_problems: `SELECT m.set_name AS "#set", m.problem_id AS "#id", ${ofSets.map(largest).join(', ')}
      FROM ${PROBLEMS} m LEFT JOIN stored.parts p ON p.problem_id = m.problem_id ${joins('m.home', 'p')} GROUP BY 1, 2`,
  };
}
