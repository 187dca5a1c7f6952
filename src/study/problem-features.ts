// The features that difficulty is predicted from. They describe a problem or a function, never an attempt. So they
// exist before any agent has tried the problem, and they cannot reveal an outcome.
import { InputError } from '../core/errors.js';
import { type Connection, sqlName } from '../db/connection.js';
import { ownColumnsOf, rowsOf } from '../db/read.js';
import { CODE_METRICS } from '../difficulty/features/families.js';
import { SCORE_NAMES } from '../difficulty/prior.js';
import type { Features, FeatureValue } from '../difficulty/terms.js';
import { problems } from '../schema/problem.js';
import { asNumber, describe, type Expression, expressionIn, type Relation } from './expressions.js';
import { onOneScale } from './one-scale.js';
import type { Results } from './study.js';

export interface FeatureTable {
  ids: string[];
  repos: (string | null)[];
  features: Features;
}

/**
 * One row for each problem, including imported problems. If an imported column differs among the attempts at any one
 * problem, it describes attempts and not problems. Such a column is NULL for its whole set, because even the fact that
 * a problem's attempts agree on it could reveal their outcomes.
 */
export async function problemFeatures({ index, extras }: Results): Promise<Relation> {
  const names = [...Object.keys(problems.columns).filter((name) => name !== 'problem_id'), ...extras].map(
    sqlName,
  );
  const steady = names.map(
    (name) =>
      `CASE WHEN bool_and(min(${name}) IS NOT DISTINCT FROM max(${name})) OVER own THEN min(${name}) END AS ${name}`,
  );
  const rows = `
      SELECT problem_id, ${steady.join(', ')} FROM all_attempts WHERE is_imported GROUP BY all_attempts.set_name, problem_id
      WINDOW own AS (PARTITION BY all_attempts.set_name)
      UNION ALL BY NAME FROM problems`;
  await index.run(`CREATE OR REPLACE TEMP VIEW problem_features AS
    SELECT problem_id AS "#id", ${names.map((name) => `min(${name}) AS ${name}`).join(', ')}
    FROM (${(await onOneScale(index, 'feature_scale', rows, 'FROM problems')) ?? rows}) GROUP BY problem_id`);
  return describe(index, 'problem_features');
}

/** Has only the columns that mean the same for a function as for a problem. So it leaves out `failing_tests`. */
export async function functionFeatures(index: Connection): Promise<Relation> {
  const own = (await ownColumnsOf(index, 'functions')).map(({ name }) => sqlName(name));
  await index.run(`CREATE OR REPLACE TEMP VIEW function_features AS
    SELECT function_id AS "#id", repo, path, qualname, ${[...CODE_METRICS, ...SCORE_NAMES, ...own].join(', ')} FROM functions`);
  return describe(index, 'function_features');
}

/** Returns the features that can be computed from the columns of the relation. */
export async function availableIn(relation: Relation, names: readonly string[]): Promise<Expression[]> {
  const found: Expression[] = [];
  for (const name of names) {
    try {
      found.push(await expressionIn(relation, name, '--features'));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return found;
}

export async function readFeatures(
  relation: Relation,
  expressions: readonly Expression[],
): Promise<FeatureTable> {
  const columns = expressions.map(
    (one, at) => `${one.kind === 'text' ? `${one.sql}::VARCHAR` : asNumber(one)} AS f${at}`,
  );
  const rows = await rowsOf<Record<string, FeatureValue>>(
    relation.index,
    `SELECT "#id" AS id, repo, ${columns.join(', ')} FROM ${relation.name} ORDER BY "#id"`,
  );
  return {
    ids: rows.map(({ id }) => id as string),
    repos: rows.map(({ repo }) => repo as string | null),
    features: Object.fromEntries(
      expressions.map(({ name }, at) => [name, rows.map((row) => row[`f${at}`] ?? null)]),
    ),
  };
}
