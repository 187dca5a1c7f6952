// A problem's place in each of its sets, in the order in which the overview's link lists the set.
import type { Snapshot } from '../../db/explorer/snapshot.js';
import type { PlaceInSet } from '../api.js';

const orderSets = (snapshot: Snapshot): Promise<unknown> =>
  snapshot.rows(`CREATE OR REPLACE TABLE memory.set_order AS
    SELECT set_name, problem_id, row_number() OVER own AS position, count(*) OVER (PARTITION BY set_name) AS total,
      lag(problem_id) OVER own AS previous, lead(problem_id) OVER own AS next
    FROM (
      SELECT set_name, problem_id, difficulty FROM problems
      UNION SELECT set_name, problem_id, NULL FROM memory.attempts ANTI JOIN stored.sets s ON s.name = set_name
    ) WINDOW own AS (PARTITION BY set_name ORDER BY difficulty DESC, problem_id)`);

export async function placesOf(snapshot: Snapshot, id: string): Promise<PlaceInSet[]> {
  await snapshot.once(orderSets);
  return snapshot.rows('FROM memory.set_order WHERE problem_id = $id ORDER BY set_name', { id });
}
