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
});

const calibration = z.object({
  /** The highest is current. */
  revision: count,
  created_at: z.string(),
  /** The filter, the policies, the features and the seed. */
  settings: z.record(z.string(), z.json()),
  /** In the order of each model's offsets. */
  solvers: z.array(z.object({ solver: z.string(), agent: z.string(), runs: z.array(runName) })),
  problem_model: difficultyModel.nullable(),
  function_model: difficultyModel.nullable(),
  tables: bulkRows,
});

export const CALIBRATION_TABLES = {
  abilities: {
    solver: ['VARCHAR', 'The agent, with the settings that tell its configurations apart'],
    agent: ['VARCHAR', 'The agent'],
    problems: ['INTEGER', 'Problems that it tried'],
    solve_rate: ['DOUBLE', 'Its mean over those problems'],
    ability: ['DOUBLE', 'Rasch ability, in logits'],
    ability_se: ['DOUBLE', 'Its standard error'],
    ability_2pl: ['DOUBLE', 'Ability in the two-parameter model. NULL where that was not fitted'],
    ability_2pl_se: ['DOUBLE', 'Its standard error'],
  },
  problem_difficulty: {
    problem_id: ['VARCHAR', 'The problem'],
    repo: ['VARCHAR', "The repository's name"],
    attempts: ['INTEGER', 'Attempts in the fit. 0 for a problem that nobody tried'],
    solve_rate: ['DOUBLE', 'The share of them that solved it'],
    rasch_difficulty: ['DOUBLE', 'Rasch difficulty, in logits. NULL for a problem that nobody tried'],
    rasch_se: ['DOUBLE', 'Its standard error'],
    difficulty_2pl: ['DOUBLE', 'Difficulty in the two-parameter model. NULL where that was not fitted'],
    difficulty_2pl_se: ['DOUBLE', 'Its standard error'],
    discrimination: [
      'DOUBLE',
      'How sharply it tells weak agents from strong ones, in the two-parameter model',
    ],
    discrimination_se: ['DOUBLE', 'Its standard error'],
    predicted_difficulty: [
      'DOUBLE',
      'Rasch difficulty as its features predict it. NULL where there are none',
    ],
    held_out_difficulty: ['DOUBLE', 'The same, from a model that did not see this problem'],
  },
  function_difficulty: {
    function_id: ['VARCHAR', 'The function'],
    repo: ['VARCHAR', "The repository's name"],
    predicted_difficulty: [
      'DOUBLE',
      "The Rasch difficulty of a problem made from it, as the function's metrics predict",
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
    calibrated('abilities', 'configuration of an agent'),
    calibrated('problem_difficulty', 'problem, tried or not'),
    calibrated('function_difficulty', 'function'),
  ],
} satisfies Subject;
