// Computes difficulty scores for functions that are not in the index, with the SQL of the `difficulty_scores` view.
import { difficultyScores } from '../schema/analysis.js';
import { selectOf } from '../schema/view.js';
import { appendRows } from './append.js';
import { withDatabase } from './connection.js';
import { rowsOf } from './read.js';

const ALONE = `CREATE SCHEMA stored;
  CREATE TABLE stored.functions (function_id TEXT, code_line_count INT, harmonic DOUBLE, analysis_id TEXT);
  CREATE TABLE stored.current_repos AS SELECT '' AS name, '' AS analysis_id`;

/** Returns the scores that these functions would get in a workspace that contained no other functions. */
export function scoreFunctions<Row extends { function_id: string }>(functions: Row[]): Promise<Row[]> {
  return withDatabase(':memory:', { threads: '1' }, async (connection) => {
    await connection.run(ALONE);
    await appendRows(
      connection,
      'stored',
      'functions',
      functions.map((row) => ({ ...row, analysis_id: '' })),
    );
    const scores = await rowsOf<{ function_id: string }>(connection, selectOf(difficultyScores));
    const byId = new Map(scores.map((row) => [row.function_id, row]));
    return functions.map((row) => ({ ...row, ...byId.get(row.function_id) }));
  });
}
