import { checkWhole } from '../../core/checks.js';
import { sum } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { startTask } from '../../core/progress.js';
import { counted } from '../../core/wording.js';
import { putTables } from '../../db/parquet.js';
import { syncIndex } from '../../db/sync.js';
import type { HeldOut, Score } from '../../difficulty/held-out.js';
import { fitRasch, fitTwoParameter } from '../../difficulty/irt.js';
import { type DifficultyModel, fitDifficultyModel, predictKnown } from '../../difficulty/predictor.js';
import { unlinkedGroups } from '../../difficulty/responses.js';
import type { Term } from '../../difficulty/terms.js';
import { CALIBRATION_TABLES } from '../../schema/calibration.js';
import { isReason, type Reason } from '../../stats/reason.js';
import { withLock } from '../../store/lock.js';
import { publishRevision, revisionsOf } from '../../store/revisions.js';
import { type CalibrationData, calibrationData, validate } from '../../study/calibration-data.js';
import { type Notice, noticesOf } from '../../study/notices.js';
import { availableIn, functionFeatures, readFeatures } from '../../study/problem-features.js';
import type { Study } from '../../study/study.js';
import { type StudyOptions, withStudy } from '../with-study.js';
import { type AblationRow, ablate } from './ablate.js';
import { type Ability, abilityRows, problemRows } from './rows.js';

export interface CalibrateOptions extends Omit<StudyOptions, 'pooled'> {
  /**
   * Columns of `problems`, imported columns, SQL expressions on them, names of families, `PREFIX*` or `default`.
   * Default: every metric and feature of the bug.
   */
  features?: readonly string[] | undefined;
  /** The seed for the cross-validation folds. Default 0. */
  seed?: number | undefined;
  /** Also cross-validate each family of features, alone and left out. */
  ablate?: boolean | undefined;
}

export interface Validation {
  held_out: 'tasks' | 'repositories';
  folds: number;
  /** The score of predictions that use only the agent's ability. */
  baseline: Score | null;
  /** The score of predictions that use the agent's ability and the problem's features. */
  model: Score | null;
  reason: string | null;
}

export interface CalibrateResult {
  attempts: number;
  problems: number;
  never_solved: number;
  always_solved: number;
  /** Most able first. Each problem's figures are in the view `problem_difficulty`. */
  abilities: Ability[];
  rasch: { log_likelihood: number };
  two_parameter: { log_likelihood: number | null; reason: string | null };
  /** Each weight is the change in difficulty, in logits, per standard deviation of the term. The largest come first. */
  model: { weights: { term: string; weight: number }[]; reason: string | null };
  validation: Validation[];
  /** Only with `ablate`. */
  ablation?: AblationRow[];
  /** How many problems and functions got a predicted difficulty. */
  predicted: { problems: number; functions: number };
  notices: Notice[];
}

const orUndefined = <T extends object>(value: T | Reason): T | undefined =>
  isReason(value) ? undefined : value;
const reasonOf = (value: object): string | null => (isReason(value) ? value.reason : null);

const nameOf = ({ feature, kind, level }: Term): string =>
  ({ linear: feature, log: `log ${feature}`, missing: `${feature} is NULL`, level: `${feature} = ${level}` })[
    kind
  ];

function validationOf(
  held_out: Validation['held_out'],
  result: HeldOut | Reason,
  model: DifficultyModel | Reason,
): Validation {
  if (isReason(result)) return { held_out, folds: 0, baseline: null, model: null, ...result };
  return {
    held_out,
    folds: result.folds,
    baseline: result.baseline,
    model: isReason(model) ? null : result.model,
    reason: reasonOf(model),
  };
}

/** A second model, on the features that a function has before any bug is put into it. */
async function predictFunctions(
  study: Study,
  data: CalibrationData,
  difficulty: Float64Array,
): Promise<{ model: DifficultyModel | null; rows: { predicted_difficulty: number | null | undefined }[] }> {
  const relation = await functionFeatures(study.index);
  const usable = await availableIn(relation, Object.keys(data.features));
  const features = Object.fromEntries(usable.map(({ name }) => [name, data.features[name] ?? []]));
  const model = fitDifficultyModel(data.responses, difficulty, features, data.families, data.start);
  if (isReason(model)) return { model: null, rows: [] };
  const { ids, repos, features: values } = await readFeatures(relation, usable);
  const predicted = predictKnown(model, values, ids.length);
  return {
    model,
    rows: ids.map((function_id, at) => ({
      function_id,
      repo: repos[at],
      predicted_difficulty: predicted[at],
    })),
  };
}

function noticesOn({ responses, start, foldStart }: CalibrationData, unused: string[]): Notice[] {
  const groups = unlinkedGroups(responses);
  return noticesOf(
    [
      'uneven',
      groups > 1 &&
        `The agents form ${groups} groups that share no problem, so the data cannot compare abilities between groups. Calibrate one group at a time with --set or --where.`,
    ],
    [
      'weak_evidence',
      responses.solvers === 1 &&
        "With one agent, a problem's difficulty only restates that agent's results on it. The useful result is the model that predicts difficulty from features.",
    ],
    [
      'settings',
      start !== foldStart &&
        'The shipped model was fitted on some of these repositories. The predictions start from it, but the cross-validation starts from nothing, so that it stays fair.',
    ],
    [
      'left_out',
      unused.length > 0 &&
        `The model leaves out ${counted(unused.length, 'feature')} whose values are constant or NULL: ${unused.join(', ')}.`,
    ],
  );
}

export function calibrate(options: CalibrateOptions): Promise<CalibrateResult> {
  return withStudy({ ...options, isAdjusted: true, keepsAdaptive: true }, async (study, stage) => {
    const { workspace, onEvent, signal } = stage;
    const seed = checkWhole(options.seed, '--seed', 0) ?? 0;
    const data = await calibrationData(study, options.features);
    if (isReason(data))
      throw new InputError(
        `Cannot calibrate: ${data.reason}. Evaluate an agent that solves some of the problems and not others.`,
      );
    const { responses, features, all } = data;
    const advance = startTask(onEvent, 'Fitting and validating the models', 5);
    const ablation = options.ablate ? await ablate(data, seed, { onEvent }) : undefined;
    const rasch = fitRasch(responses);
    advance();
    const twoOrReason = fitTwoParameter(responses, rasch);
    const two = orUndefined(twoOrReason);
    const fits = { rasch, raschErrors: rasch.errors(), two, twoErrors: two?.errors() };
    advance();

    const model = fitDifficultyModel(responses, rasch.difficulty, features, data.families, data.start);
    const tasks = validate(data, 'tasks', seed);
    advance();
    const repos = validate(data, 'repositories', seed);
    advance();
    const predicted = isReason(model) ? [] : predictKnown(model, all.features, all.ids.length);
    const functions = await predictFunctions(study, data, rasch.difficulty);
    advance();
    signal.throwIfAborted();
    const abilities = abilityRows(data, fits);
    const problems = problemRows(
      data,
      fits,
      predicted,
      isReason(model) ? undefined : orUndefined(tasks)?.predicted,
    );

    const { set = null, where = null, outcome = 'solved', errors = 'exclude', flaky = 'include' } = options;
    const fitted = {
      settings: { set, where, outcome, errors, flaky, seed, features: Object.keys(features) },
      solvers: data.solvers,
      problem_model: orUndefined(model) ?? null,
      function_model: functions.model,
      tables: await putTables(workspace, CALIBRATION_TABLES, {
        abilities,
        problem_difficulty: problems,
        function_difficulty: functions.rows,
      }),
    };
    await withLock(workspace, 'calibration', () =>
      publishRevision(workspace, 'calibration', revisionsOf(workspace, 'calibration')[0], fitted),
    );
    await syncIndex(workspace);
    const weights = (orUndefined(model)?.terms ?? []).map((term) => ({
      term: nameOf(term),
      weight: term.weight,
    }));
    const unused = options.features?.length
      ? Object.keys(features).filter((name) =>
          orUndefined(model)?.terms.every(({ feature }) => feature !== name),
        )
      : [];
    return {
      attempts: sum(responses.trials),
      problems: responses.problems,
      never_solved: problems.filter(({ solve_rate }) => solve_rate === 0).length,
      always_solved: problems.filter(({ solve_rate }) => solve_rate === 1).length,
      abilities,
      rasch: { log_likelihood: rasch.logLikelihood },
      two_parameter: { log_likelihood: two?.logLikelihood ?? null, reason: reasonOf(twoOrReason) },
      model: {
        weights: weights.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight)),
        reason: reasonOf(model),
      },
      validation: [validationOf('tasks', tasks, model), validationOf('repositories', repos, model)],
      ...(ablation && { ablation: ablation.rows }),
      predicted: {
        problems: predicted.filter((value) => value !== null).length,
        functions: functions.rows.filter((row) => row.predicted_difficulty !== null).length,
      },
      notices: [...study.notices, ...noticesOn(data, unused), ...(ablation?.notices ?? [])],
    };
  });
}
