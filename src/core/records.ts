// The stored format. Records are immutable JSON files, and every later release must keep reading them.
// Fields that hold a hash name a blob. A test is named by its position in its baseline's list.
import { z } from 'zod';

export const idSchema = z.string().regex(/^[0-9a-f]{20}$/);
export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);
const count = z.int().nonnegative();
const sandbox = z.enum(['bubblewrap', 'none']);
const testPositions = z.array(count);

const repo = z.object({
  name: z.string(),
  /** Rises each time the name is added with other content or settings. The highest is current. */
  revision: count,
  origin: z.string(),
  commit: z.string().nullable(),
  version: z.string().nullable(),
  snapshot: hashSchema,
  source_id: idSchema,
  environment_id: idSchema,
  code_paths: z.array(z.string()),
  /** What the user gave as code paths, kept for the next snapshot. Empty where they were detected. */
  given_code_paths: z.array(z.string()),
  import_roots: z.array(z.string()),
  source_files: z.array(z.string()),
  analysis_only: z.boolean(),
  settings: z.object({
    python: z.string().nullable(),
    install: z.string().nullable(),
    test_command: z.string().nullable(),
    baseline_runs: count,
    test_timeout: z.number(),
    memory_mb: count,
  }),
});

const analysis = z.object({
  source_id: idSchema,
  version: count,
  function_count: count,
  call_count: count,
  file_problem_count: count,
  tables: z.record(z.string(), hashSchema),
});

const environment = z.object({
  python_version: z.string(),
  installer: z.enum(['uv', 'pip']),
  frozen: z.array(z.string()),
  notes: z.array(z.string()),
});

/** One for each environment, under the same id. */
const baseline = z.object({
  command: z.string(),
  sandbox,
  runs: count,
  /** The slowest run, from which timeouts are scaled. */
  seconds: z.number(),
  /** pytest sessions that the command starts. */
  sessions: count,
  /** Source files that the tests were seen to import from the work tree. */
  imported: z.array(z.string()),
  collection_errors: z.array(z.string()),
  tests: z.array(
    z.object({
      id: z.string(),
      status: z.enum(['passing', 'failing', 'skipped', 'flaky', 'unstable_id']),
      seconds: z.number(),
      message: z.string().nullable(),
    }),
  ),
});

/** Why a repository has no usable baseline. Kept for `status`, and never taken as final. */
const setupFailure = z.object({
  environment_id: idSchema,
  outcome: z.string(),
  message: z.string(),
  at: z.string(),
});

const trace = z.object({
  environment_id: idSchema,
  analysis_id: idSchema,
  /** False where the suite could not be traced. The tables are then empty, and every edit gets a fresh run. */
  completed: z.boolean(),
  /** Whether the suite passes in a fork of a collected session. */
  can_swap: z.boolean(),
  /** Each test that fails alone, with the test from which a run must start for it to pass. */
  dependent_tests: z.array(z.tuple([count, count])),
  /** Tests whose calls could not be followed, so that they run for every function. */
  opaque_tests: testPositions,
  /** Source files that load before a process can be forked for each edit. */
  preloaded: z.array(z.string()),
  tables: z.record(z.string(), hashSchema),
});

const runOutcome = z.enum(['completed', 'broken_collection', 'timeout', 'crashed']);

const screening = z.object({
  environment_id: idSchema,
  functions: z.array(
    z.object({
      function_id: idSchema,
      outcome: z.enum([...runOutcome.options, 'not_covered', 'unchanged', 'invalid']),
      route: z.enum(['none', 'swap', 'import', 'fresh']),
      failing: testPositions,
      seconds: z.number(),
    }),
  ),
});

const scores = z.object({
  difficulty: z.number(),
  local_difficulty: z.number(),
  system_difficulty: z.number(),
  local_difficulty_in_repo: z.number(),
  system_difficulty_in_repo: z.number(),
});

const set = z.object({
  name: z.string(),
  holds: z.enum(['functions', 'problems']),
  sql: z.string(),
  seed: z.int(),
  /** The query's parameters and the sampling flags, for provenance. */
  selection: z.record(z.string(), z.json()),
  created_at: z.string(),
  members: z.array(
    scores.extend({
      function_id: idSchema,
      problem_id: idSchema.nullable(),
      repo_id: idSchema,
      analysis_id: idSchema,
      stratum: z.string().nullable(),
    }),
  ),
});

export const fileEditSchema = z.object({ path: z.string(), content: hashSchema });
const targetSchema = z.object({
  function_id: idSchema,
  path: z.string(),
  qualname: z.string(),
  ordinal: count,
});
const failureSchema = z.object({ test: z.string(), message: z.string() });

/** A corrupted tree and what a fresh run of the whole suite made of it. Its id is the problem's id. */
const candidate = z.object({
  repo_id: idSchema,
  environment_id: idSchema,
  method: z.enum(['remove']),
  targets: z.array(targetSchema).min(1),
  edits: z.array(fileEditSchema),
  outcome: runOutcome,
  failing: testPositions,
  failures: z.array(failureSchema),
  seconds: z.number(),
});

/** Which candidates are a set's problems. The highest revision for a set and method is current. */
const dataset = z.object({
  set_name: z.string(),
  method: candidate.shape.method,
  revision: count,
  min_failing: count,
  entries: z.array(
    z.object({ function_id: idSchema, problem_id: idSchema.nullable(), rejection: z.string().nullable() }),
  ),
});

export const modeSchema = z.enum(['remove', 'targeted', 'discovery']);

/** Everything that can change what an agent does, and nothing secret. */
export const agentConfigSchema = z.object({
  spec: z.string(),
  max_iterations: count.nullable(),
  test_budget: count.nullable(),
  temperature: z.number().nullable(),
  max_tokens: count.nullable(),
  thinking_budget: count.nullable(),
  base_url: z.string().nullable(),
  /** A hash of the prompts and tool descriptions. */
  harness: z.string().nullable(),
});

/** Attempts that belong to a run. A run that grows gets a further record. */
const run = z.object({
  name: z.string(),
  set_name: z.string(),
  agent: agentConfigSchema,
  /** As the user gave it: null leaves the mode to each problem. */
  mode: modeSchema.nullable(),
  plan: z.array(z.object({ attempt_id: idSchema, problem_id: idSchema, sample: count, mode: modeSchema })),
});

const usage = z.object({
  input_tokens: count.nullable(),
  output_tokens: count.nullable(),
  cached_tokens: count.nullable(),
  reasoning_tokens: count.nullable(),
  cost: z.number().nullable(),
});

const attempt = z.object({
  problem_id: idSchema,
  agent: agentConfigSchema,
  mode: modeSchema,
  sample: count,
  edits: z.array(fileEditSchema),
  patch: hashSchema,
  transcript: hashSchema,
  grade_id: idSchema,
  stop_reason: z.string(),
  right_function: z.boolean(),
  tool_calls: count,
  submissions: z.array(z.object({ grade_id: idSchema })),
  notes: z.array(z.string()),
  usage,
  seconds: z.number(),
});

/** A try that the infrastructure cut short. The next run of the command tries again. */
const attemptError = z.object({ attempt_id: idSchema, message: z.string(), usage, at: z.string() });

const grade = z.object({
  problem_id: idSchema,
  solved: z.boolean(),
  score: z.number(),
  outcome: runOutcome,
  failing: testPositions,
  failures: z.array(failureSchema),
  sandbox,
  seconds: z.number(),
});

export const RECORD_SCHEMAS = {
  repo,
  analysis,
  environment,
  baseline,
  setup_failure: setupFailure,
  trace,
  screening,
  set,
  candidate,
  dataset,
  run,
  attempt,
  attempt_error: attemptError,
  grade,
};

export type RecordKind = keyof typeof RECORD_SCHEMAS;
export type RecordBody<K extends RecordKind> = z.infer<(typeof RECORD_SCHEMAS)[K]>;
export type Stored<K extends RecordKind> = RecordBody<K> & { id: string };

export type Repo = Stored<'repo'>;
export type Baseline = Stored<'baseline'>;
export type Problem = Stored<'candidate'>;
export type Grade = Stored<'grade'>;
export type RunOutcome = z.infer<typeof runOutcome>;
export type FileEdit = z.infer<typeof fileEditSchema>;
export type Target = z.infer<typeof targetSchema>;
export type Failure = z.infer<typeof failureSchema>;
export type Mode = z.infer<typeof modeSchema>;
export type AgentConfig = z.infer<typeof agentConfigSchema>;
export type Usage = z.infer<typeof usage>;
export { targetSchema };
