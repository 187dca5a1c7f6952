import { DATASET_HANDLERS } from './dataset-jobs.js';
import { EVALUATION_HANDLERS } from './evaluation-jobs.js';
import {
  type JobContext,
  type JobKind,
  type JobResults,
  type JobSpec,
  jobSchema,
  type ResultOf,
  type SpecOf,
} from './spec.js';

type Handler<K extends JobKind> = (spec: SpecOf<K>, context: JobContext) => Promise<JobResults[K]>;

const HANDLERS: { [K in JobKind]: () => Promise<Handler<K>> } = {
  analyze: async () => (await import('./analyze.js')).analyzeJob,
  baseline: async () => (await import('./baseline.js')).baselineJob,
  transform: async () => (await import('./transform.js')).transformJob,
  trace: async () => (await import('./trace.js')).traceJob,
  screen: async () => (await import('./screen.js')).screenJob,
  check_screening: async () => (await import('./check-screening.js')).checkScreeningJob,
  ...DATASET_HANDLERS,
  ...EVALUATION_HANDLERS,
};

/** Runs a job and returns the record that it published. Running it twice stores nothing twice. */
export async function runJob<Spec extends JobSpec>(spec: Spec, context: JobContext): Promise<ResultOf<Spec>> {
  const checked = jobSchema.parse(spec);
  const handler = (await HANDLERS[checked.kind]()) as Handler<JobKind>;
  return (await handler(checked, context)) as ResultOf<Spec>;
}
