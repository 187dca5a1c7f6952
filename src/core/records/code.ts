// Repositories and their static analysis.
import { z } from 'zod';
import { count, hashSchema, idSchema } from './fields.js';

const repo = z.object({
  name: z.string(),
  /** Rises each time the name is added with other content or settings. The highest is current. */
  revision: count,
  origin: z.string(),
  commit: z.string().nullable(),
  version: z.string().nullable(),
  snapshot: hashSchema,
  /** Credential files in the snapshot. Absent where the first release stored it, which did not look for them. */
  withheld: z.array(z.string()).optional(),
  source_id: idSchema,
  environment_id: idSchema,
  code_paths: z.array(z.string()),
  /** What the user gave as code paths, kept for the next snapshot. Empty where they were detected. */
  given_code_paths: z.array(z.string()),
  import_roots: z.array(z.string()),
  source_files: z.array(z.string()),
  analysis_only: z.boolean(),
  /** The install line came from a file of problems, so it is given no variables and none of the paths that it names. */
  has_imported_install: z.literal(true).optional(),
  settings: z.object({
    python: z.string().nullable(),
    install: z.string().nullable(),
    test_command: z.string().nullable(),
    baseline_runs: count,
    test_timeout: z.number(),
    memory_mb: count,
    /** Paths that are in the snapshot although a rule would leave them out. */
    include: z.array(z.string()).optional(),
    /** Names of the variables that its install and tests are given. */
    variables: z.array(z.string()).optional(),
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

export const CODE_RECORDS = { repo, analysis };
