// Results from other tools, and what is fitted to results.
import { z } from 'zod';
import { count, hashSchema } from './fields.js';

const tables = z.record(z.string(), hashSchema);

/** The attempts that one file added. */
const resultImport = z.object({
  /** The file's name, without its folder. */
  file: z.string(),
  sha256: hashSchema,
  format: z.string(),
  set_name: z.string(),
  attempts: count,
  imported_at: z.string(),
  /** The file's other columns, which each row holds as JSON. */
  extra_columns: z.array(z.object({ name: z.string(), type: z.enum(['DOUBLE', 'VARCHAR']) })),
  tables,
});

/** One input of a difficulty model: a feature's value, whether it is missing, or whether it has one level. */
const term = z.object({
  feature: z.string(),
  kind: z.enum(['linear', 'log', 'missing', 'level']),
  level: z.string().nullable(),
  /** A log term is ln(1 + value / unit). */
  unit: z.number(),
  /** Values are held within the range that the fit saw. */
  range: z.tuple([z.number(), z.number()]),
  mean: z.number(),
  deviation: z.number(),
  weight: z.number(),
});

/** Difficulty is linear in the terms, and P(solve) = logistic(the solver's offset - slope * difficulty). */
const difficultyModel = z.object({
  intercept: z.number(),
  terms: z.array(term),
  slope: z.number(),
  offsets: z.array(z.number()),
});

/** The highest revision is current. */
const calibration = z.object({
  revision: count,
  created_at: z.string(),
  /** The filter, the policies, the features and the seed. */
  settings: z.record(z.string(), z.json()),
  /** In the order of each model's offsets. */
  solvers: z.array(z.object({ solver: z.string(), agent: z.string(), runs: z.array(z.string()) })),
  problem_model: difficultyModel.nullable(),
  function_model: difficultyModel.nullable(),
  tables,
});

export const STUDY_RECORDS = { result_import: resultImport, calibration };

export type Term = z.infer<typeof term>;
export type DifficultyModel = z.infer<typeof difficultyModel>;
export type ExtraColumn = z.infer<typeof resultImport>['extra_columns'][number];
