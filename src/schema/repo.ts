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
    /** For a symbolic link, the content is the path that it points to. */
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
  /** The names of the environment variables that the install command and the tests get. */
  variables: z.array(z.string()).optional(),
});

export type SnapshotEntry = z.infer<typeof snapshotSchema>[number];
export type EnvironmentSettings = z.infer<typeof settings>;

const repo = z.object({
  name: referring(z.string(), { refersTo: 'repo name' }),
  origin: z.string().describe('The folder, URL or package that the repository was added from'),
  commit: nullableText.describe(
    'The git commit, if there is one. The snapshot of a folder also includes uncommitted changes',
  ),
  snapshot: jsonBlob(snapshotSchema).describe("The hash of the repository's files"),
  /** The record with the highest revision is current. */
  revision: count.describe(
    '1 at first. It increases each time that the repository is added with different files or settings. It is 0 for a copy that a bundle added beside your own',
  ),
  analysis_only: z.boolean().describe('The repository came from a wheel, so it has no tests to run'),
  version: z.string().nullable(),
  /** Credential files in the snapshot. Absent in records from the first release, which did not look for such files. */
  withheld: z.array(z.string()).optional(),
  source_id: owned(idOf('source')),
  environment_id: owned(idOf('environment')),
  code_paths: z.array(z.string()),
  /** The code paths that the user gave, which the next snapshot reuses. Empty if the paths were detected. */
  given_code_paths: z.array(z.string()),
  import_roots: z.array(z.string()),
  source_files: z.array(z.string()),
  /**
   * The install command came from a file of problems or from a bundle, so we do not trust it. It gets none of the user's variables, and
   * no access to the paths that it names.
   */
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
    // A trace stays valid after a new analysis of the same code. Only its data that depends on the static calls can
    // become out of date.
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
      comment:
        'One row per repository, at its current snapshot. The counts and means are NULL before "analyze"',
      columns: {
        repo: repoColumn(),
        ...shown('r', repos.columns),
        files_count: [ofAnalysis('count(*)', 'files'), 'The number of source files'],
        functions_count: [ofAnalysis('count(*)', 'functions'), 'The number of functions'],
        calls_count: [ofAnalysis('count(*)', 'calls'), 'The number of edges in the static call graph'],
        unresolved_calls_count: [
          ofAnalysis('count(*)', 'unresolved_calls'),
          'The number of calls in the source that gave no edge in the call graph',
        ],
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
