// What the calibration page offers, and what it may ask for. Its fits are in ../tasks/.
import { z } from 'zod';
import type { Snapshot } from '../../db/explorer/snapshot.js';
import type { CalibrationChoices } from '../calibration-api.js';

export const ablationSchema = z.object({ set: z.string().optional() });

export const targetSchema = ablationSchema.extend({
  agent: z.string().optional(),
  pool: z.string().optional(),
  count: z.coerce.number().int().positive().optional(),
  rate: z.coerce.number().min(0).max(100).default(50),
});

export async function calibrationChoices(snapshot: Snapshot): Promise<CalibrationChoices> {
  const [sets, taken, repos] = await Promise.all([
    snapshot.names(
      'SELECT set_name AS name FROM memory.attempts WHERE solved IS NOT NULL AND NOT is_check GROUP BY 1 ORDER BY count(*) DESC, 1',
    ),
    snapshot.names('SELECT set_name AS name FROM sets UNION SELECT set_name FROM memory.attempts'),
    snapshot.names('SELECT repo AS name FROM memory.functions LIMIT 1'),
  ]);
  return { sets, taken, hasFunctions: repos.length > 0 };
}
