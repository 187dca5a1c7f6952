// Logistic regression of success on features, with an effect for each agent and clustered standard errors.
import { checkChoice } from '../core/checks.js';
import { groupBy, sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { rowsOf } from '../db/read.js';
import { t95, twoSidedT } from '../stats/distributions.js';
import { fitLogistic } from '../stats/logistic.js';
import { isReason } from '../stats/reason.js';
import { correctionFor, type RobustError } from '../stats/sandwich.js';
import { MOST_LEFT_OUT, seriesFor, variesWithin } from './coverage.js';
import { type Expression, expressionIn, expressionsIn } from './expressions.js';
import { NO_METRICS } from './metrics.js';
import type { Notice } from './notices.js';
import { buildModel, type Coefficient, INTERACTIONS, type Interactions } from './regression-design.js';
import { clustersOf } from './responses.js';
import type { Study } from './study.js';

export interface RegressionOptions {
  /** Columns or SQL expressions. Default: log size, centrality and the number of corruptions, where they vary. */
  features?: readonly string[] | undefined;
  /** `features` adds the product of each pair. `agent` gives each agent its own slopes. */
  interactions?: Interactions | undefined;
  /** A column or SQL expression. Each of its values gets its own effect (intercept). Default: `solver`. */
  effects?: string | undefined;
}

export type CoefficientRow = Coefficient & {
  /** In log odds. */
  estimate: number;
  odds_ratio: number;
  reason: string | null;
} & Record<'se' | 'df' | 'p' | 'low' | 'high', number | null>;

export interface Regression {
  /** In each row, `low` and `high` are the ends of the 95% interval of the odds ratio. */
  rows: CoefficientRow[];
  fit: {
    attempts: number;
    problems: number;
    clustered_by: 'repository' | 'problem';
    clusters: number;
    correction: 'CR1' | 'CR2';
    log_likelihood: number;
    bic: number;
  } | null;
  /** Why there is no fit. */
  reason: string | null;
  notices: Notice[];
}

const USUAL: Record<string, string> = {
  code_line_count: 'ln(code_line_count)',
  harmonic: 'harmonic',
  n_corruptions: 'n_corruptions',
};
const MIN_PROBLEMS = 10;
const MIN_OF_EACH_OUTCOME = 5;

function rowOf(coefficient: Coefficient, estimate: number, error: RobustError): CoefficientRow {
  const point = { ...coefficient, estimate, odds_ratio: Math.exp(estimate) };
  const none = { se: null, df: null, p: null, low: null, high: null };
  if (isReason(error)) return { ...point, ...none, ...error };
  const { se, df } = error;
  const [low, high] = [Math.exp(estimate - t95(df) * se), Math.exp(estimate + t95(df) * se)];
  if (!(se > 1e-9 && Number.isFinite(high)))
    return { ...point, ...none, reason: 'a standard error cannot be estimated from these clusters' };
  return { ...point, se, df, p: twoSidedT(estimate / se, df), low, high, reason: null };
}

/**
 * Skips a feature that is constant within each series, because its effect cannot be separated from the series effects.
 */
async function usualFeatures(study: Study): Promise<string[]> {
  const usable: string[] = [];
  for (const [sql, feature] of Object.entries(USUAL))
    if (await variesWithin(study, [await seriesFor(study, [{ sql }])], sql)) usable.push(feature);
  return usable;
}

/** Solvers that share one effect are pooled, so they must cover the same problems. */
async function checkEvenWithin(study: Study, { name, sql }: Expression): Promise<void> {
  if (study.isEven || study.isPooled) return;
  const uneven = await rowsOf(
    study.index,
    `WITH tried AS (SELECT DISTINCT ${sql} AS level, solver, problem_id FROM ${study.attempts({ per: [sql] })} WHERE y IS NOT NULL)
     SELECT 1 FROM tried GROUP BY level HAVING count(*) < ${1 - MOST_LEFT_OUT} * count(DISTINCT solver) * count(DISTINCT problem_id)`,
  );
  if (uneven.length > 0)
    throw new InputError(
      `--effects ${name} would pool solvers that cover different problems. Make ${name} a feature instead, select fewer attempts with --where, or pass --pooled.`,
    );
}

/**
 * By default, each series gets an effect. So sets and methods that cover different problems get their own effects too,
 * unless they are features.
 */
async function effectsOf(
  study: Study,
  features: Expression[],
  given: string | undefined,
): Promise<Expression> {
  const effects = await expressionIn(study, given ?? 'solver', '--effects');
  if (given !== undefined) await checkEvenWithin(study, effects);
  if (given !== undefined || features.some(({ name }) => name === 'set_name')) return effects;
  const shown = features.some(({ name }) => name === 'method') ? [] : features;
  return { ...effects, sql: await seriesFor(study, shown) };
}

export async function regress(
  study: Study,
  options: RegressionOptions,
  flag = '--regress',
): Promise<Regression> {
  const notices: Notice[] = [];
  const without = (reason: string): Regression => ({ rows: [], fit: null, reason, notices });
  const interactions = checkChoice(options.interactions ?? 'none', '--interactions', INTERACTIONS);
  const features = await expressionsIn(
    study,
    options.features?.length ? options.features : await usualFeatures(study),
    flag,
  );
  const effects = await effectsOf(study, features, options.effects);
  if (features.length === 0) return without(NO_METRICS);
  const model = await buildModel(study, effects, features, interactions, notices);
  if (isReason(model)) return without(model.reason);

  const { design, coefficients } = model;
  const [attempts, solved] = [sum(design.trials), sum(design.successes)];
  const problems = new Set(model.problem).size;
  if (problems < MIN_PROBLEMS)
    return without(`the regression needs at least ${MIN_PROBLEMS} problems, and it has ${problems}`);
  if (Math.min(solved, attempts - solved) < MIN_OF_EACH_OUTCOME)
    return without(
      `the regression needs at least ${MIN_OF_EACH_OUTCOME} solved and ${MIN_OF_EACH_OUTCOME} unsolved attempts, and it has ${solved} solved and ${attempts - solved} unsolved`,
    );
  const fit = fitLogistic(design);
  if (fit.outcome === 'collinear')
    return without(
      `${coefficients[fit.column]?.term} is a combination of the agent effects and the other features`,
    );
  if (fit.outcome === 'separated')
    return without(
      'perfect separation: a feature predicts the outcome of some attempts perfectly, so its odds ratio is infinite',
    );

  // If each repository has its own effect, no variation between repositories is left to cluster on.
  const hasRepoEffect = [effects, ...features].some(({ name }) => name === 'repo');
  const { by, count, cluster } = clustersOf(model.problem, model.problems, !hasRepoEffect);
  const correction = correctionFor(count);
  const clusters = [...groupBy(cluster.keys(), (row) => cluster[row]).values()];
  const errors = correction.errors({ ...fit, design }, clusters, [...coefficients.keys()]);
  return {
    rows: coefficients.map((coefficient, at) =>
      rowOf(coefficient, fit.coefficients[at] as number, errors[at] as RobustError),
    ),
    fit: {
      attempts,
      problems,
      clustered_by: by,
      clusters: count,
      correction: correction.name,
      log_likelihood: fit.logLikelihood,
      bic: design.size * Math.log(attempts) - 2 * fit.logLikelihood,
    },
    reason: null,
    notices,
  };
}
