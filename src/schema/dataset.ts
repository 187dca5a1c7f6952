// A dataset lists the candidates that became a set's problems under one recipe.
import { z } from 'zod';
import { pick } from '../core/collections.js';
import { canonicalJson } from '../core/hash.js';
import { FUNCTION_FEATURES } from '../difficulty/features/families.js';
import { SCORE_NAMES } from '../difficulty/prior.js';
import { count, idSchema, nullableText, setName } from './fields.js';
import { setId } from './ids.js';
import { methodSchema, REGION_COLUMNS, relationSchema } from './problem.js';
import { owned } from './references.js';
import { memberSchema, reserveIn, type SetRecord, splitOf } from './set.js';
import { type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

/** These rejections are not caused by the function, so it stays in the set and the next `corrupt` tries it again. */
export const TEMPORARY_REJECTIONS = ['repo_failed', 'model_error'];

const entry = memberSchema.extend({
  is_refill: z
    .boolean()
    .describe('The function came from the reserve, to replace a function that was rejected'),
  is_confirmed: z
    .boolean()
    .describe('The decision came from a fresh run of the whole test suite, and not from the fast path'),
  rejection: nullableText.describe(
    'Why the function was rejected, such as too_few_failing. docs/reference/datasets.md lists the reasons',
  ),
});

/** How the problems were made: the method, and the selector that chose their targets. */
const recipe = z.object({
  method: methodSchema,
  /** The number of functions in each problem, if the selector picks one function or a group of functions. */
  n_corruptions: count.optional(),
  relation: relationSchema,
  /** Describes any other selector, with the settings that distinguish its problems. */
  selector: z.record(z.string(), z.json()).optional(),
});

export type DatasetEntry = z.infer<typeof entry>;
export type DatasetRecipe = z.infer<typeof recipe>;

/** A set keeps one dataset for each key. */
export const recipeKey = ({ method, selector, n_corruptions, relation }: DatasetRecipe): string =>
  canonicalJson([method, selector ?? [n_corruptions, relation]]);

const dataset = z.object({
  set_name: owned(setName),
  ...recipe.shape,
  /** For each set and recipe, the dataset with the highest revision is current. */
  revision: count,
  min_failing: count.describe('The value of --min-failing: the fewest failing tests that a problem may have'),
  settings: z.record(z.string(), z.json()),
  entries: z.array(entry),
});

const tables = {
  datasets: storedTable(dataset, (record) => [record], {
    id: idSchema,
    ...dataset.shape,
    recipe: ['VARCHAR', '', (row) => recipeKey(row)],
    region_lines: [...REGION_COLUMNS.region_lines, ({ settings }) => settings.lines ?? null],
    region_scope: [...REGION_COLUMNS.region_scope, ({ settings }) => settings.scope ?? null],
    settings: ['VARCHAR', 'The other flags of corrupt, as JSON', ({ settings }) => JSON.stringify(settings)],
  }),
  dataset_entries: storedTable(
    dataset,
    ({ id, entries, set_name }, read) => {
      const set = read.record('set', setId(set_name)) as SetRecord | undefined;
      const split = set && splitOf(set);
      return entries.map((row) => ({ ...row, dataset_id: id, split: row.split ?? split }));
    },
    {
      dataset_id: idSchema,
      ...entry.shape,
    },
  ),
  /** Every function that a set can use in a problem with several corruptions, with the function's frozen scores. */
  partners: storedTable(
    dataset,
    ({ n_corruptions, relation, set_name }, read) => {
      const set =
        n_corruptions === 1 || relation === 'region'
          ? undefined
          : (read.record('set', setId(set_name)) as SetRecord | undefined);
      return set
        ? [...set.members, ...reserveIn(set, read.blob)].map((member) => ({ ...member, set_name }))
        : [];
    },
    { set_name: setName, ...memberSchema.shape },
  ),
};

const e = shown('e', { ...tables.datasets.columns, ...tables.dataset_entries.columns });

const candidates: View = {
  name: 'candidates',
  comment:
    'One row per function that "corrupt" tried, for each set, method, number of corruptions and kind of region. Rejected functions are included',
  columns: {
    set_name: e.set_name,
    repo: repoColumn(),
    function_id: ['e.function_id', 'The function'],
    ...pick(e, 'stratum', 'is_refill', 'method'),
    n_corruptions: [
      'e.n_corruptions',
      'How many functions each problem was to break (--multi). NULL for regions',
    ],
    ...pick(e, 'relation', 'region_lines', 'region_scope', 'min_failing', 'settings'),
    is_kept: ['e.rejection IS NULL', 'The function gave a problem'],
    ...pick(e, 'is_confirmed', 'rejection'),
    problem_id: ['e.problem_id', 'The problem that was made from the function'],
  },
  from: 'stored.current_entries e JOIN stored.repos r ON r.id = e.repo_id',
};

const PROBLEM_COLUMNS = [
  'problem_id',
  'set_name',
  'repo_id',
  'analysis_id',
  'stratum',
  'split',
  ...SCORE_NAMES,
].join(', ');

const WAS_JUDGED = `rejection IS NULL OR rejection NOT IN (${TEMPORARY_REJECTIONS.map((name) => `'${name}'`).join(', ')})`;

/** SQL for each column's largest value among a problem's functions. It is NULL if any function has no value. */
const largest = (alias: string, names: readonly string[]): string =>
  names
    .map((name) => `CASE WHEN count(${alias}.${name}) = count(*) THEN max(${alias}.${name}) END AS ${name}`)
    .join(', ');

export const DATASET = {
  records: { dataset },
  tables,
  internalViews: {
    current_entries: `
    SELECT d.set_name, d.recipe, d.method, d.relation, d.min_failing, d.settings, d.region_lines, d.region_scope, e.* EXCLUDE (dataset_id),
      CASE WHEN d.relation IS DISTINCT FROM 'region' THEN coalesce(d.n_corruptions, c.n_corruptions) END AS n_corruptions
    FROM (FROM stored.datasets QUALIFY row_number() OVER (PARTITION BY set_name, recipe ORDER BY revision DESC, id) = 1) d
    JOIN stored.dataset_entries e ON e.dataset_id = d.id LEFT JOIN stored.candidates c ON c.id = e.problem_id`,

    // The functions that were tried in a cell, refills and rejected ones included, are a random sample of that cell. So
    // together they stand for the same rows as the cell's members did. The problems then stand for only those rows that
    // would give a problem. Regions are no such sample, because each one keeps its neighbours out.
    // Two commands that run at the same time could give a set one problem twice, so we keep one row.
    set_problems: `
    FROM (
      SELECT ${PROBLEM_COLUMNS}, region_lines, region_scope, recipe, count(*) OVER cell AS tried,
        CASE WHEN relation IS DISTINCT FROM 'region' THEN
          weight * sum(weight) FILTER (NOT is_refill) OVER cell / sum(weight) FILTER (${WAS_JUDGED}) OVER cell
        END AS weight, NULL::VARCHAR AS earlier_stratum, false AS has_own_scores
      FROM stored.current_entries WINDOW cell AS (PARTITION BY set_name, recipe, stratum) QUALIFY rejection IS NULL
    ) QUALIFY row_number() OVER (PARTITION BY set_name, problem_id ORDER BY recipe, stratum) = 1
    UNION ALL
    SELECT ${PROBLEM_COLUMNS}, coalesce(region_lines, made_lines), coalesce(region_scope, made_scope), NULL, NULL, weight,
      earlier_stratum, has_own_scores
    FROM stored.members LEFT JOIN (
      SELECT problem_id, region_lines AS made_lines, region_scope AS made_scope FROM stored.current_entries JOIN stored.sets ON name = set_name
      WHERE relation = 'region' QUALIFY row_number() OVER (PARTITION BY problem_id ORDER BY created_at, recipe) = 1
    ) USING (problem_id) WHERE problem_id IS NOT NULL`,

    // The flags that made each problem of a set. If a member has not stored them, they come from the set that made it first.
    problem_recipes: `
    WITH made AS (
      SELECT set_name, problem_id,
        min(json_merge_patch(json_object('min_failing', min_failing), settings, '{"base_url": null}')::VARCHAR) AS made_with
      FROM stored.current_entries WHERE rejection IS NULL GROUP BY ALL
    )
    FROM made UNION ALL
    SELECT set_name, problem_id, coalesce(made_with, first_made_with) FROM stored.members LEFT JOIN (
      SELECT problem_id, arg_min(made_with, (created_at, name)) AS first_made_with FROM made JOIN stored.sets ON name = set_name GROUP BY ALL
    ) USING (problem_id) WHERE problem_id IS NOT NULL`,

    // These two views are for problems with several corruptions. The scores come from the set that made the problem.
    largest_metrics: `
    SELECT problem_id, analysis_id, ${largest('f', Object.keys(FUNCTION_FEATURES))}
    FROM (SELECT DISTINCT problem_id, analysis_id FROM stored.set_problems) JOIN (
      SELECT problem_id, function_id FROM stored.parts
      UNION ALL SELECT id, unnest(string_split(dropped_ids, ',')) FROM stored.candidates
    ) USING (problem_id)
    LEFT JOIN stored.functions f USING (analysis_id, function_id)
    WHERE problem_id IN (SELECT id FROM stored.candidates WHERE n_corruptions > 1 OR relation = 'region') GROUP BY ALL`,
    largest_scores: `
    SELECT m.problem_id, m.set_name, ${largest('f', SCORE_NAMES)}
    FROM (SELECT problem_id, set_name FROM stored.set_problems) m
    JOIN (SELECT problem_id, set_name, created_at FROM stored.current_entries JOIN stored.sets ON name = set_name WHERE n_corruptions > 1) maker
      ON maker.problem_id = m.problem_id
    JOIN stored.parts p ON p.problem_id = m.problem_id
    LEFT JOIN stored.partners f ON f.set_name = maker.set_name AND f.function_id = p.function_id
    GROUP BY m.problem_id, m.set_name, maker.set_name, maker.created_at
    QUALIFY row_number() OVER (PARTITION BY m.problem_id, m.set_name ORDER BY maker.set_name <> m.set_name, maker.created_at) = 1`,
  },
  views: [candidates],
} satisfies Subject;
