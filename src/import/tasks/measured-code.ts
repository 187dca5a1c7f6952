// Analyses the code of one commit or release without adding it to the workspace. Hundreds of versions of one project
// would distort every percentile there.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { analyzeSources } from '../../analysis/analyze.js';
import { hashBytes, shortHash } from '../../core/hash.js';
import { withScratchFolder } from '../../core/scratch.js';
import { scoreFunctions } from '../../db/scores.js';
import type { Stage } from '../../pipeline/stage.js';
import { decodeSource } from '../../python/encoding.js';
import { findLayout } from '../../repos/layout.js';
import { isFile, walk } from '../../repos/walk.js';
import type { AnalysisRows } from '../../schema/analysis.js';
import { ANALYSIS_VERSION } from '../../schema/versions.js';
import { writeAtomically } from '../../store/atomic.js';

export interface MeasuredCode extends Pick<AnalysisRows, 'functions' | 'calls'> {
  /** The text of each source file. */
  files: Record<string, string>;
}

export interface CodeSource {
  /** Safe to store and show. */
  label: string;
  /** True if this is the code at the task's own commit. */
  isExact: boolean;
  /** True if the label names content that cannot change, so that the analysis can be cached. */
  isFixed: boolean;
  /** Returns the folder that holds the code. */
  fetch(scratch: string): Promise<string>;
}

async function measure(stage: Stage, repo: string, label: string, folder: string): Promise<MeasuredCode> {
  const paths = walk(folder)
    .entries.filter((entry) => isFile(entry) && entry.path.endsWith('.py'))
    .map(({ path }) => path);
  const layout = findLayout({ paths, text: (path) => readFileSync(join(folder, path), 'latin1') }, label);
  const contents = layout.source_files.map((path) => [path, readFileSync(join(folder, path))] as const);
  const files = contents.map(([path, content]) => ({
    path,
    hash: hashBytes(content),
    location: join(folder, path),
  }));
  const { functions, calls } = await analyzeSources(
    { repo, files, importRoots: layout.import_roots },
    { cacheDir: stage.workspace.path('cache', 'extraction'), jobs: stage.jobs, signal: stage.signal },
  );
  return {
    functions: await scoreFunctions(functions),
    calls,
    files: Object.fromEntries(contents.map(([path, content]) => [path, decodeSource(content)])),
  };
}

export async function measuredCode(stage: Stage, repo: string, source: CodeSource): Promise<MeasuredCode> {
  const id = shortHash('measured_code', { repo, label: source.label, version: ANALYSIS_VERSION });
  const cached = stage.workspace.path('cache', 'task-code', `${id}.json.gz`);
  try {
    if (source.isFixed && existsSync(cached)) return JSON.parse(gunzipSync(readFileSync(cached)).toString());
  } catch {
    // A damaged cache is made again.
  }
  stage.workspace.create();
  const code = await withScratchFolder(async (scratch) =>
    measure(stage, repo, source.label, await source.fetch(scratch)),
  );
  if (source.isFixed) writeAtomically(cached, gzipSync(JSON.stringify(code), { level: 1 }));
  return code;
}
