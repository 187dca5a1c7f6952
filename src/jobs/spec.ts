// What a job is. A spec is JSON that names stored things by id: it holds no local path and no secret, so
// any process with the store can run it.
import { z } from 'zod';
import { idSchema, type Stored, targetSchema } from '../core/records.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import type { Workspace } from '../store/workspace.js';
import { DATASET_SPECS, type DatasetResults } from './dataset-jobs.js';
import { EVALUATION_SPECS, type EvaluationResults } from './evaluation-jobs.js';

export const jobSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('analyze'), repo_id: idSchema }),
  z.object({ kind: z.literal('baseline'), repo_id: idSchema }),
  z.object({ kind: z.literal('transform'), repo_id: idSchema, transform: z.literal('neutral_edit') }),
  z.object({ kind: z.literal('trace'), repo_id: idSchema, analysis_id: idSchema }),
  z.object({
    kind: z.literal('screen'),
    repo_id: idSchema,
    trace_id: idSchema,
    targets: z.array(targetSchema.extend({ start_line: z.int() })),
    /** Each function gets a whole run. */
    is_fresh: z.literal(true).optional(),
  }),
  z.object({
    kind: z.literal('check_screening'),
    repo_id: idSchema,
    trace_id: idSchema,
    screenings: z.array(idSchema),
  }),
  ...DATASET_SPECS,
  ...EVALUATION_SPECS,
]);

export type JobSpec = z.infer<typeof jobSchema>;
export type JobKind = JobSpec['kind'];
export type SpecOf<K extends JobKind> = Extract<JobSpec, { kind: K }>;

/** The record that each kind of job publishes. */
export interface JobResults extends DatasetResults, EvaluationResults {
  analyze: Stored<'analysis'>;
  baseline: Stored<'baseline'>;
  transform: Stored<'repo_check'>;
  trace: Stored<'trace'>;
  screen: Stored<'screening'>;
  check_screening: Stored<'repo_check'>;
}

export type ResultOf<Spec extends JobSpec> = JobResults[Spec['kind']];

/** All that a job may use. The index is not here. */
export interface JobContext {
  workspace: Workspace;
  sandbox: Sandbox;
  /** Threads that one job may start. */
  threads: number;
  signal: AbortSignal;
  /** Reports steps done inside a long job. */
  advance: (steps: number) => void;
}
