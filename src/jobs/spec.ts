// The specs that describe jobs. A spec is JSON that refers to records by id.
// It contains no local path and no secret, so any process that can reach the store can run the job.

import { z } from 'zod';
import type { Rejection } from '../corruptions/rejection.js';
import { editSchema, splitSchema } from '../corruptions/request.js';
import type { ScreenedMutant } from '../corruptions/shortlist.js';
import type { Sandbox } from '../sandbox/sandbox.js';
import { answerPartSchema, modelConfigSchema, priceSchema } from '../schema/agent.js';
import { ATTEMPT_KEY } from '../schema/attempt.js';
import { count, idOf, targetSchema, testPositions } from '../schema/fields.js';
import { relationSchema } from '../schema/problem.js';
import type { Problem, Stored } from '../schema/subjects.js';
import type { Workspace } from '../store/workspace.js';

const job = <Kind extends string, Shape extends z.ZodRawShape>(
  kind: Kind,
  shape: Shape,
): z.ZodObject<{ kind: z.ZodLiteral<Kind> } & Shape> => z.object({ kind: z.literal(kind), ...shape });

const repo = { repo_id: idOf('repo') };
const traced = { ...repo, trace_id: idOf('trace') };

export const jobSchema = z.discriminatedUnion('kind', [
  job('analyze', repo),
  job('baseline', repo),
  job('transform', { ...repo, transform: z.literal('neutral_edit') }),
  job('trace', { ...repo, analysis_id: idOf('analysis') }),
  job('screen', {
    ...traced,
    targets: z.array(targetSchema.extend({ start_line: z.int() })),
    /** Runs the whole test suite for each function. */
    is_fresh: z.literal(true).optional(),
  }),
  job('check_screening', { ...traced, screenings: z.array(idOf('screening')) }),
  job('confirm', {
    ...traced,
    edits: z.array(editSchema).min(1),
    relation: relationSchema,
    /** For a region: deletes the private helpers that only the region uses. */
    drops_private: z.literal(true).optional(),
    split: splitSchema.optional(),
  }),
  job('screen_mutants', {
    ...traced,
    targets: z.array(targetSchema),
    seed: z.int(),
    /** A range of each function's mutants, in the order in which they are tried. */
    from: z.int(),
    to: z.int(),
    /** A function is skipped if fewer tests than this run it. */
    min_failing: z.int(),
    /** If false, the whole test suite runs for each mutant. */
    is_fast: z.boolean(),
    /**
     * For test strength. The range is then of a plain random order of the mutants that compile, no function is skipped,
     * and each run stops at its first failing test. `known` are earlier screenings whose results may be reused.
     */
    sample: z.object({ known: z.array(idOf('mutant_screening')), ungraded: testPositions }).optional(),
  }),
  job('write_bug', {
    ...traced,
    target: targetSchema,
    model: modelConfigSchema,
    price: priceSchema.nullable(),
    budgets: z.object({ max_iterations: z.int(), test_budget: z.int() }),
    least: z.object({ failing: z.int(), testFunctions: z.int() }),
    /** A different seed makes a separate try. The seed is not sent to the model. */
    seed: z.int(),
  }),
  job('attempt', {
    ...ATTEMPT_KEY,
    endpoint: z.string().nullable(),
    price: priceSchema.nullable(),
    served_model: z.string().optional(),
    answer: z.array(answerPartSchema).optional(),
    grade_runs: count,
    verdict_only: z.boolean().optional(),
  }),
  job('grade', {
    problem_id: idOf('candidate'),
    attempt_id: idOf('attempt'),
    round: count,
    /** Earlier test runs disagreed, so the runs of this round must vote on the grade. */
    needs_vote: z.boolean().optional(),
    verdict_only: z.boolean().optional(),
    grade_runs: count,
  }),
]);

export type JobSpec = z.infer<typeof jobSchema>;
export type JobKind = JobSpec['kind'];
export type SpecOf<K extends JobKind> = Extract<JobSpec, { kind: K }>;

/** The record that each kind of job publishes. */
export interface JobResults {
  analyze: Stored<'analysis'>;
  baseline: Stored<'baseline'>;
  transform: Stored<'repo_check'>;
  trace: Stored<'trace'>;
  screen: Stored<'screening'>;
  check_screening: Stored<'repo_check'>;
  confirm: Problem | Rejection;
  /** One for each target. */
  screen_mutants: ({ mutants: ScreenedMutant[]; has_more: boolean } | Rejection)[];
  write_bug: Stored<'bug_attempt'> | 'not_covered' | 'too_few_failing' | 'readable_copy';
  attempt: Stored<'attempt'> | Stored<'attempt_error'>;
  grade: Stored<'grade'>;
}

export type ResultOf<Spec extends JobSpec> = JobResults[Spec['kind']];

/** Everything that a job may use. A job has no access to the index (the DuckDB database). */
export interface JobContext {
  workspace: Workspace;
  sandbox: Sandbox;
  /** Threads that one job may start. */
  threads: number;
  /** True on a worker. It renews its leases from the event loop, so a job must never block that loop for long. */
  holdsLeases?: boolean;
  signal: AbortSignal;
  /** Reports steps done inside a long job. */
  advance: (steps: number) => void;
}
