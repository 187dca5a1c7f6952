// What a job is. A spec is JSON that names stored things by id: it holds no local path and no secret, so
// any process with the store can run it.
import { z } from 'zod';
import type { Sandbox } from '../sandbox/sandbox.js';
import { idOf, targetSchema } from '../schema/fields.js';
import type { Stored } from '../schema/subjects.js';
import type { Workspace } from '../store/workspace.js';
import { DATASET_SPECS, type DatasetResults } from './dataset-jobs.js';
import { EVALUATION_SPECS, type EvaluationResults } from './evaluation-jobs.js';

export const jobSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('analyze'), repo_id: idOf('repo') }),
  z.object({ kind: z.literal('baseline'), repo_id: idOf('repo') }),
  z.object({ kind: z.literal('transform'), repo_id: idOf('repo'), transform: z.literal('neutral_edit') }),
  z.object({ kind: z.literal('trace'), repo_id: idOf('repo'), analysis_id: idOf('analysis') }),
  z.object({
    kind: z.literal('screen'),
    repo_id: idOf('repo'),
    trace_id: idOf('trace'),
    targets: z.array(targetSchema.extend({ start_line: z.int() })),
    /** Each function gets a whole run. */
    is_fresh: z.literal(true).optional(),
  }),
  z.object({
    kind: z.literal('check_screening'),
    repo_id: idOf('repo'),
    trace_id: idOf('trace'),
    screenings: z.array(idOf('screening')),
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
