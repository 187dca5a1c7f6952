// Fills the table that holds each function's predicted difficulty. It uses the latest calibration if that has a model
// for functions, and otherwise the shipped model.
import { FUNCTION_FEATURES } from '../difficulty/features/families.js';
import { predictionSql } from '../difficulty/model-sql.js';
import { SHIPPED } from '../difficulty/shipped.js';
import { unlessLost } from '../store/damage.js';
import { readRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import { type Connection, sqlString } from './connection.js';

export async function fillPredictions(connection: Connection, workspace: Workspace): Promise<void> {
  const [[id] = []] = await (await connection.run('SELECT id FROM stored.current_calibration')).getRowsJS();
  const model = id
    ? unlessLost(() => readRecord(workspace, 'calibration', String(id)))?.function_model
    : null;
  const spread = model?.spread ?? SHIPPED.model.spread;
  const isComputed =
    model?.spread !== undefined &&
    model.terms.every(({ feature }) => feature === 'repo' || Object.hasOwn(FUNCTION_FEATURES, feature));
  // A model of expressions or of a user's own columns cannot be applied here, so we use the values that it stored.
  const rows =
    model && !isComputed
      ? `SELECT function_id, predicted_difficulty, ${spread} FROM stored.function_difficulty WHERE calibration_id = ${sqlString(String(id))}`
      : `SELECT function_id, ${predictionSql(model ?? SHIPPED.model)}, ${spread} FROM stored.function_metrics`;
  await connection.run(`DELETE FROM stored.predictions; INSERT INTO stored.predictions ${rows}`);
}
