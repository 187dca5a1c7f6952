// A fit of abilities and difficulties to results, with the models that predict difficulty from features.
import { z } from 'zod';
import type { DifficultyModel } from '../difficulty/predictor.js';
import { bulkRows, count, idSchema, runName } from './fields.js';
import { bulkTables, type Subject, storedTable } from './table.js';
import { shown, type View } from './view.js';

const difficultyModel: z.ZodType<DifficultyModel> = z.object({
  intercept: z.number(),
  terms: z.array(
    z.object({
      feature: z.string(),
      kind: z.enum(['linear', 'log', 'missing', 'level']),
      level: z.string().nullable(),
      unit: z.number(),
      range: z.tuple([z.number(), z.number()]),
      mean: z.number(),
      deviation: z.number(),
      weight: z.number(),
    }),
  ),
  slope: z.number(),
  offsets: z.array(z.number()),
  spread: z.number().optional(),
});

const calibration = z.object({
  /** The calibration with the highest revision is current. */
  revision: count,
  created_at: z.string(),
  /** The filter, the policies, the features and the seed. */
  settings: z.record(z.string(), z.json()),
  /** The solvers, in the same order as each model's `offsets`. */
  solvers: z.array(z.object({ solver: z.string(), agent: z.string(), runs: z.array(runName) })),
  problem_model: difficultyModel.nullable(),
  function_model: difficultyModel.nullable(),
  tables: bulkRows,
});

export const CALIBRATION_TABLES = {
  abilities: {
    solver: [
      'VARCHAR',
      "The agent's name, with the settings that distinguish this configuration from the agent's other configurations",
    ],
    agent: ['VARCHAR', 'The agent'],
    problems: ['INTEGER', 'The number of problems that the solver attempted'],
    solve_rate: [
      'DOUBLE',
      "The solver's mean solve rate over those problems. NULL if an adaptive run chose some of them",
    ],
    ability: ['DOUBLE', 'Ability in the Rasch model, in logits'],
    ability_se: ['DOUBLE', 'The standard error of ability'],
    ability_2pl: ['DOUBLE', 'Ability in the two-parameter model. NULL if that model was not fitted'],
    ability_2pl_se: ['DOUBLE', 'The standard error of ability_2pl'],
  },
  problem_difficulty: {
    problem_id: ['VARCHAR', 'The problem'],
    repo: ['VARCHAR', "The repository's name"],
    attempts: [
      'INTEGER',
      'The number of attempts that the fit used. 0 for a problem that no agent attempted',
    ],
    solve_rate: ['DOUBLE', 'The share of those attempts that solved the problem'],
    rasch_difficulty: [
      'DOUBLE',
      'Difficulty in the Rasch model, in logits. NULL for a problem that no agent attempted',
    ],
    rasch_se: ['DOUBLE', 'The standard error of rasch_difficulty'],
    difficulty_2pl: ['DOUBLE', 'Difficulty in the two-parameter model. NULL if that model was not fitted'],
    difficulty_2pl_se: ['DOUBLE', 'The standard error of difficulty_2pl'],
    discrimination: [
      'DOUBLE',
      'How well the problem separates weak agents from strong agents, in the two-parameter model',
    ],
    discrimination_se: ['DOUBLE', 'The standard error of discrimination'],
    predicted_difficulty: [
      'DOUBLE',
      "The Rasch difficulty that the problem's features predict. NULL if the problem has no features",
    ],
    held_out_difficulty: [
      'DOUBLE',
      'The predicted difficulty from a model that was fitted without this problem',
    ],
  },
  function_difficulty: {
    function_id: ['VARCHAR', 'The function'],
    repo: ['VARCHAR', "The repository's name"],
    predicted_difficulty: [
      'DOUBLE',
      "The Rasch difficulty that the function's metrics predict for a problem made from this function",
    ],
  },
} as const;

const calibrated = (name: keyof typeof CALIBRATION_TABLES, row: string): View => ({
  name,
  comment: `One row per ${row}, from the latest "calibrate"`,
  columns: shown<string>('t', CALIBRATION_TABLES[name]),
  from: `stored.${name} t JOIN stored.current_calibration c ON c.id = t.calibration_id`,
});

export const CALIBRATION = {
  records: { calibration },
  tables: {
    ...bulkTables('calibration_id', CALIBRATION_TABLES),
    calibrations: storedTable(calibration, (record) => [record], {
      id: idSchema,
      ...calibration.shape,
      settings: ['VARCHAR', '', ({ settings }) => JSON.stringify(settings)],
      runs: ['VARCHAR[]', '', ({ solvers }) => solvers.flatMap(({ runs }) => runs)],
    }),
  },
  internalViews: { current_calibration: 'FROM stored.calibrations ORDER BY revision DESC, id LIMIT 1' },
  views: [
    calibrated('abilities', 'solver (an agent with one choice of settings)'),
    calibrated('problem_difficulty', 'problem, whether or not it was attempted'),
    calibrated('function_difficulty', 'function'),
  ],
} satisfies Subject;
