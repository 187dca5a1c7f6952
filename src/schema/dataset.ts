// A dataset: which candidates are a set's problems, for one recipe.
import { z } from 'zod';
import { pick } from '../core/collections.js';
import { canonicalJson } from '../core/hash.js';
import { FUNCTION_FEATURES } from '../difficulty/features/families.js';
import { SCORE_NAMES } from '../difficulty/prior.js';
import { count, idSchema, nullableText, setName } from './fields.js';
import { setId } from './ids.js';
import { methodSchema, relationSchema } from './problem.js';
import { owned } from './references.js';
import { memberSchema, reserveIn, type SetRecord } from './set.js';
import { type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

const entry = memberSchema.extend({
  is_refill: z.boolean().describe('It was tried in the place of one that was rejected'),
  is_confirmed: z.boolean().describe('A fresh run of the whole suite decided it, not the fast path'),
  rejection: nullableText.describe('Why not, such as too_few_failing. docs/reference/datasets.md lists the reasons'),
});

/** How the problems were made: the method, and the selector that chose their targets. */
const recipe = z.object({
  method: methodSchema,
  /** The size of each group, for the selectors of one function and of a group. */
  n_corruptions: count.optional(),
  relation: relationSchema,
  /** Any other selector, with whatever tells its problems apart. */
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
  /** The highest for a set and a recipe is current. */
  revision: count,
  min_failing: count.describe('The least number of failing tests that was asked for'),
  settings: z.record(z.string(), z.json()),
  entries: z.array(entry),
});

const tables = {
  datasets: storedTable(dataset, (record) => [record], {
    id: idSchema,
    ...dataset.shape,
    recipe: ['VARCHAR', '', (row) => recipeKey(row)],
    settings: ['VARCHAR', 'The other flags of corrupt, as JSON', ({ settings }) => JSON.stringify(settings)],
  }),
  dataset_entries: storedTable(
    dataset,
    ({ id, entries }) => entries.map((row) => ({ ...row, dataset_id: id })),
    {
      dataset_id: idSchema,
      ...entry.shape,
    },
  ),
  /** Every function that a set can draw on for several corruptions, with its frozen scores. */
  partners: storedTable(
    dataset,
    ({ n_corruptions, set_name }, read) => {
      const set =
        n_corruptions === 1 ? undefined : (read.record('set', setId(set_name)) as SetRecord | undefined);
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
  comment: 'One row per function that corrupt tried for a set with one method and K, kept or not',
  columns: {
    set_name: e.set_name,
    repo: repoColumn(),
    function_id: ['e.function_id', 'The function'],
    ...pick(e, 'stratum', 'is_refill', 'method'),
    n_corruptions: ['e.n_corruptions', 'Functions that were to be broken at once'],
    ...pick(e, 'relation', 'min_failing', 'settings'),
    is_kept: ['e.rejection IS NULL', 'It became a problem'],
    ...pick(e, 'is_confirmed', 'rejection'),
    problem_id: ['e.problem_id', 'The problem that it became'],
  },
  from: 'stored.current_entries e JOIN stored.repos r ON r.id = e.repo_id',
};

const PROBLEM_COLUMNS = ['problem_id', 'set_name', 'repo_id', 'analysis_id', 'stratum', ...SCORE_NAMES].join(
  ', ',
);

/** The largest among a problem's functions, or NULL if one of them has none. */
const largest = (alias: string, names: readonly string[]): string =>
  names
    .map((name) => `CASE WHEN count(${alias}.${name}) = count(*) THEN max(${alias}.${name}) END AS ${name}`)
    .join(', ');

export const DATASET = {
  records: { dataset },
  tables,
  internalViews: {
    current_entries: `
    SELECT d.set_name, d.method, d.relation, d.min_failing, d.settings, e.* EXCLUDE (dataset_id),
      coalesce(d.n_corruptions, c.n_corruptions) AS n_corruptions
    FROM (FROM stored.datasets QUALIFY row_number() OVER (PARTITION BY set_name, recipe ORDER BY revision DESC, id) = 1) d
    JOIN stored.dataset_entries e ON e.dataset_id = d.id LEFT JOIN stored.candidates c ON c.id = e.problem_id`,

    set_problems: `
    SELECT ${PROBLEM_COLUMNS} FROM stored.current_entries WHERE rejection IS NULL
    UNION ALL
    SELECT ${PROBLEM_COLUMNS} FROM stored.members WHERE problem_id IS NOT NULL`,

    // For problems with several corruptions. The scores are those of the set that made the problem.
    largest_metrics: `
    SELECT problem_id, analysis_id, ${largest('f', Object.keys(FUNCTION_FEATURES))}
    FROM (SELECT DISTINCT problem_id, analysis_id FROM stored.set_problems) JOIN stored.parts USING (problem_id)
    LEFT JOIN stored.functions f USING (analysis_id, function_id)
    WHERE problem_id IN (SELECT problem_id FROM stored.parts WHERE part = 2) GROUP BY ALL`,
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
