// Reads what the workspace knows about the difficulty of a set's problems, without the agent that is being evaluated.
import { groupBy } from '../../core/collections.js';
import type { Connection } from '../../db/connection.js';
import { numbersOf, rowsOf } from '../../db/read.js';
import { type KnownDifficulty, knownDifficulties, ofSolvers } from '../../difficulty/known-difficulty.js';
import { ofProblems, type Responses } from '../../difficulty/responses.js';
import { AGENT_ATTEMPTS } from '../../schema/item-quality.js';

/** `ids` are the problems that this agent can attempt. */
export type Difficulties = (agent: string, ids: readonly string[]) => KnownDifficulty[];

/** Imported results may name a model without its provider. Other settings of an agent count as the same agent too. */
const plainName = (agent: string): string => agent.replace(/^(replay:)?((openai|anthropic):)?/, '');

async function responsesOn(index: Connection, ids: string[]): Promise<{ all: Responses; agents: string[] }> {
  await index.run(
    `CREATE OR REPLACE TEMP TABLE known_cells AS
     SELECT place - 1 AS problem, dense_rank() OVER (ORDER BY name, solver) - 1 AS who, name, count(*) AS trials, sum(y) AS successes
     FROM (${AGENT_ATTEMPTS}) JOIN unnest(string_split($ids, chr(10))) WITH ORDINALITY AS listed(problem_id, place) USING (problem_id)
     GROUP BY place, name, solver`,
    { ids: ids.join('\n') },
  );
  const names = await rowsOf<{ name: string }>(
    index,
    'SELECT DISTINCT who, name FROM known_cells ORDER BY who',
  );
  const [problem, solver, trials, successes] = (await numbersOf(
    index,
    'SELECT problem::DOUBLE, who::DOUBLE, trials::DOUBLE, successes::DOUBLE FROM known_cells ORDER BY 1, 2',
  )) as [Float64Array, Float64Array, Float64Array, Float64Array];
  const starts = new Int32Array(ids.length + 1);
  for (let at = 1, cell = 0; at <= ids.length; at++) {
    while ((problem[cell] ?? at) < at) cell++;
    starts[at] = cell;
  }
  return {
    all: {
      solvers: names.length,
      problems: ids.length,
      starts,
      solver: new Int32Array(solver),
      trials,
      successes,
    },
    agents: names.map(({ name }) => plainName(name)),
  };
}

async function predictionsOf(index: Connection, sql: string, set: string): Promise<Map<string, number>> {
  const rows = await rowsOf<{ problem_id: string; value: number | null }>(index, sql, { set });
  return new Map(rows.flatMap(({ problem_id, value }) => (value === null ? [] : [[problem_id, value]])));
}

const CALIBRATED = `SELECT problem_id, d.predicted_difficulty AS value
  FROM problem_difficulty d SEMI JOIN (FROM problems WHERE set_name = $set) USING (problem_id)`;

/** A problem with several corruptions is as hard as its hardest function. */
const ofFunctions = (view: string, column: string): string => `SELECT problem_id, max(f.${column}) AS value
  FROM stored.set_problems p JOIN stored.parts t USING (problem_id) JOIN ${view} f ON f.function_id = t.function_id
  WHERE p.set_name = $set GROUP BY problem_id`;

export async function readDifficulties(
  index: Connection,
  set: string,
  problems: Iterable<string>,
): Promise<Difficulties> {
  const ids = [...new Set(problems)].sort();
  const { all, agents } = await responsesOn(index, ids);
  const places = new Map(ids.map((id, at) => [id, at]));
  // Predictions are needed only for a problem that may have been tried by no agent except the one being evaluated.
  const needsPredictions = ids.some(
    (_, at) =>
      groupBy(all.solver.subarray(all.starts[at], all.starts[at + 1]), (who) => agents[who]).size < 2,
  );
  const fitted = await rowsOf<{ agent: string }>(index, 'SELECT DISTINCT agent FROM abilities');
  const read = async (sql: string): Promise<Map<string, number>> =>
    needsPredictions ? predictionsOf(index, sql, set) : new Map();
  const calibrated = await read(CALIBRATED);
  const latest =
    calibrated.size > 0 ? calibrated : await read(ofFunctions('functions', 'predicted_difficulty'));
  // For an agent whose own results went into the calibration.
  const shipped =
    fitted.length > 0 ? await read(ofFunctions('stored.function_metrics', 'shipped_prediction')) : latest;
  return (agent, own) => {
    const name = plainName(agent);
    const sorted = own.toSorted();
    const others = ofSolvers(all, (solver) => agents[solver] !== name);
    const hasOwnResults = fitted.some((one) => plainName(one.agent) === name);
    return knownDifficulties(
      name,
      sorted,
      own.length === ids.length
        ? others
        : ofProblems(
            others,
            sorted.map((id) => places.get(id) as number),
          ),
      hasOwnResults ? shipped : latest,
    );
  };
}
