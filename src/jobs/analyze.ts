import { analyzeSources } from '../analysis/analyze.js';
import { sourceRows } from '../analysis/function-source.js';
import { analyzeInThread } from '../analysis/in-thread.js';
import { putTables } from '../db/parquet.js';
import { Tree } from '../repos/tree.js';
import { ANALYSIS_TABLES } from '../schema/analysis.js';
import { analysisId } from '../schema/ids.js';
import type { Stored } from '../schema/subjects.js';
import { ANALYSIS_VERSION } from '../schema/versions.js';
import { blobPath } from '../store/blobs.js';
import { publish, readRecord } from '../store/records.js';
import type { JobContext, SpecOf } from './spec.js';

export async function analyzeJob(spec: SpecOf<'analyze'>, context: JobContext): Promise<Stored<'analysis'>> {
  const { workspace, signal } = context;
  const repo = readRecord(workspace, 'repo', spec.repo_id);
  const tree = Tree.open(workspace, repo.snapshot);
  // Reading a file checks its hash, which the analysis does not do.
  const contents = new Map(repo.source_files.map((path) => [path, tree.read(path)]));
  const files = repo.source_files.map((path) => ({
    path,
    hash: tree.hashOf(path),
    location: blobPath(workspace, tree.hashOf(path)),
  }));
  let reported = 0;
  const onProgress = (done: number): void => {
    context.advance(done - reported);
    reported = done;
  };
  const rows = await (context.holdsLeases ? analyzeInThread : analyzeSources)(
    { repo: repo.name, files, importRoots: repo.import_roots },
    { cacheDir: workspace.path('cache', 'extraction'), jobs: context.threads, signal, onProgress },
  );
  onProgress(files.length);
  return publish(workspace, 'analysis', analysisId(repo), {
    source_id: repo.source_id,
    version: ANALYSIS_VERSION,
    function_count: rows.functions.length,
    call_count: rows.calls.length,
    file_problem_count: rows.file_problems.length,
    tables: await putTables(workspace, ANALYSIS_TABLES, {
      ...rows,
      function_source: sourceRows(rows, (path) => contents.get(path) as Buffer),
    }),
  });
}
