// A repository: a snapshot of its files, its layout, and the settings of its environment.
import { z } from 'zod';
import { omit } from '../core/collections.js';
import { blob, count, idOf, idSchema, jsonBlob, nullableText } from './fields.js';
import { owned, referring } from './references.js';
import { type Subject, storedTable } from './table.js';
import { repoColumn, shown } from './view.js';

export const snapshotSchema = z.array(
  z.object({
    path: z.string(),
    /** A link's content is its target. */
    type: z.enum(['file', 'executable', 'link', 'folder']),
    content: blob,
  }),
);

const settings = z.object({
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
});

export type SnapshotEntry = z.infer<typeof snapshotSchema>[number];
export type EnvironmentSettings = z.infer<typeof settings>;

const repo = z.object({
  name: referring(z.string(), { refersTo: 'repo name' }),
  origin: z.string().describe('Where it was added from'),
  commit: nullableText.describe(
    'Its git commit, where it has one. The snapshot of a folder includes uncommitted changes',
  ),
  snapshot: jsonBlob(snapshotSchema).describe('The hash of its content'),
  /** The highest is current. */
  revision: count.describe('Counts the times it was added with other content or settings, from 1'),
  analysis_only: z.boolean().describe('It came from a wheel, so it has no tests to run'),
  version: z.string().nullable(),
  /** Credential files in the snapshot. Absent where the first release stored it, which did not look for them. */
  withheld: z.array(z.string()).optional(),
  source_id: owned(idOf('source')),
  environment_id: owned(idOf('environment')),
  code_paths: z.array(z.string()),
  /** What the user gave as code paths, kept for the next snapshot. Empty where they were detected. */
  given_code_paths: z.array(z.string()),
  import_roots: z.array(z.string()),
  source_files: z.array(z.string()),
  /** The install line came from a file of problems, so it is given no variables and none of the paths that it names. */
  has_imported_install: z.literal(true).optional(),
  settings,
});

const repos = storedTable(repo, (record) => [record], { id: idSchema, ...omit(repo.shape, 'version') });

const ofAnalysis = (measure: string, table: string): string =>
  `CASE WHEN r.analysis_id IS NOT NULL THEN (SELECT ${measure} FROM stored.${table} t WHERE t.analysis_id = r.analysis_id) END`;

export const REPO = {
  records: { repo },
  tables: { repos },
  internalViews: {
    // A trace outlives a new analysis of the same code. Only what it says of the static calls does not.
    current_repos: `
    SELECT r.*, a.id AS analysis_id, t.id AS trace_id, t.can_swap, t.is_partial, t.preloaded,
      a.version AS analysis_version, t.calls = a.calls AS has_same_calls
    FROM (FROM stored.repos QUALIFY row_number() OVER (PARTITION BY name ORDER BY revision DESC, id) = 1) r
    LEFT JOIN (
      FROM stored.analyses QUALIFY row_number() OVER (PARTITION BY source_id ORDER BY version DESC) = 1
    ) a USING (source_id)
    LEFT JOIN (
      SELECT t.*, a.source_id, a.calls FROM stored.traces t JOIN stored.analyses a ON a.id = t.analysis_id
      QUALIFY row_number() OVER (PARTITION BY t.environment_id, a.source_id ORDER BY a.version DESC) = 1
    ) t ON t.environment_id = r.environment_id AND t.source_id = r.source_id`,
  },
  views: [
    {
      name: 'repos',
      comment: 'One row per repository, at its current snapshot. Statistics are NULL before analysis',
      columns: {
        repo: repoColumn(),
        ...shown('r', repos.columns),
        files_count: [ofAnalysis('count(*)', 'files'), 'Source files'],
        functions_count: [ofAnalysis('count(*)', 'functions'), 'Functions'],
        calls_count: [ofAnalysis('count(*)', 'calls'), 'Static call edges'],
        unresolved_calls_count: [ofAnalysis('count(*)', 'unresolved_calls'), 'Call sites that gave no edge'],
        total_lines: [ofAnalysis('sum(line_count)::BIGINT', 'files'), 'Lines in all source files'],
        avg_lines_per_file: [ofAnalysis('avg(line_count)', 'files'), 'Mean lines of a source file'],
        avg_lines_per_func: [ofAnalysis('avg(line_count)', 'functions'), 'Mean line_count of a function'],
        avg_cyclomatic: [
          ofAnalysis('avg(cyclomatic)', 'functions'),
          'Mean cyclomatic complexity of a function',
        ],
      },
      from: 'stored.current_repos r',
    },
  ],
} satisfies Subject;
