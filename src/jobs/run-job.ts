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
  confirm: async () => (await import('./confirm.js')).confirmJob,
  screen_mutants: async () => (await import('./screen-mutants.js')).screenMutantsJob,
  write_bug: async () => (await import('./write-bug.js')).writeBugJob,
  attempt: async () => (await import('./attempt.js')).attemptJob,
  grade: async () => (await import('./grade.js')).gradeJob,
};

/** Runs a job and returns the record that it published. Running it twice stores nothing twice. */
export async function runJob<Spec extends JobSpec>(spec: Spec, context: JobContext): Promise<ResultOf<Spec>> {
  const checked = jobSchema.parse(spec);
  const handler = (await HANDLERS[checked.kind]()) as Handler<JobKind>;
  return (await handler(checked, context)) as ResultOf<Spec>;
}
