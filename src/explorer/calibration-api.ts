// The messages of the calibration page. The page imports this file, so it must not use Node's modules.
import type { Sheet } from '../core/table.js';
import type { Reason } from '../stats/reason.js';

export interface CalibrationChoices {
  /** The sets on which agents have graded attempts. The one with the most attempts is first. */
  sets: string[];
  /** The names that a new set cannot have. */
  taken: string[];
  hasFunctions: boolean;
}

export type AblationAnswer = { sheets: Sheet[] } | Reason;

/** What `select` may choose from. Each query is a value of its flag --sql. */
export const POOLS = [
  { name: 'the default filter', sql: 'default-filter', holds: 'functions' },
  {
    name: 'all functions',
    sql: 'SELECT function_id FROM functions WHERE NOT is_stub',
    holds: 'functions',
  },
  {
    name: 'existing problems',
    sql: 'SELECT problem_id FROM problems ANTI JOIN tasks USING (problem_id)',
    holds: 'problems',
  },
] as const;

export interface TargetChoices {
  /** The names that --for accepts: the calibrated agents that have attempts on the set. */
  agents: string[];
  /** The names of the pools that are not empty. */
  pools: string[];
}

export interface Target {
  agent: string;
  pool: (typeof POOLS)[number];
  /** The number of functions or problems in the pool that have a prediction. */
  available: number;
  count: number;
  /** In whole percent: the target, and the lowest and the highest target that `select` accepts. */
  rate: number;
  range: [number, number];
  /** The predicted solve rate of the set that `select` would make, from 0 to 1. */
  predicted: number;
  /** The numbers of the pool and of the set in equal steps of the predicted chance of a solve. */
  bins: { available: number; chosen: number }[];
  notices: string[];
}

export type TargetAnswer = TargetChoices & { target: Target | Reason };
