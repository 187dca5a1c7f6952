// Static analysis of one repository: extract each file, resolve calls across them, then measure the graph.
// It never runs the repository's code.
import { compareText } from '../core/hash.js';
import { measureGraph, measureRepo } from '../difficulty/features/families.js';
import type { AnalysisRows } from '../schema/analysis.js';
import { functionId } from '../schema/ids.js';
import type { ExtractedFunction } from './extract/extract.js';
import { type ExtractionOptions, extractAll, type SourceFile } from './extract/pool.js';
import { resolveCalls } from './resolve/resolve.js';

export interface AnalysisInput {
  repo: string;
  /** The source files, without tests. */
  files: SourceFile[];
  /** The folders on `sys.path`, from the repository's root, such as `''` or `'src'`. */
  importRoots: string[];
}

export interface Analysis extends AnalysisRows {
  /** The docstring and decorators of each function, in the order of `functions`. */
  headers: Pick<ExtractedFunction, 'docstring' | 'decorators'>[];
}

export async function analyzeSources(input: AnalysisInput, options: ExtractionOptions): Promise<Analysis> {
  options.signal?.throwIfAborted();
  const sources = input.files.toSorted((a, b) => compareText(a.path, b.path));
  const extracted = await extractAll(input.repo, sources, options);
  const files = extracted.map((file, index) => ({ ...file, path: (sources[index] as SourceFile).path }));
  const functions = files.flatMap(({ path, functions }) =>
    functions.map(({ qualname, ordinal, startLine, endLine, metrics }) => ({
      function_id: functionId(input.repo, path, qualname, ordinal),
      path,
      qualname,
      ordinal,
      start_line: startLine,
      end_line: endLine,
      ...metrics,
    })),
  );
  const { edges, unresolved } = resolveCalls(files, input);
  const idOf = (node: number): string => functions[node]?.function_id ?? '';
  const numbered = edges.map(({ caller, callee }): [number, number] => [caller, callee]);
  const graphMetrics = await measureGraph({ size: functions.length, edges: numbered, threads: options.jobs });
  const repoMetrics = measureRepo({
    functions: files.flatMap(({ path, functions }) => functions.map((one) => ({ ...one, path }))),
    edges: numbered,
  });
  return {
    // A function with a syntax error may be missing some calls, so it gets no centrality metrics.
    functions: functions.map((row, index) =>
      'line_count' in row ? Object.assign(row, graphMetrics[index], repoMetrics[index]) : row,
    ),
    headers: files.flatMap(({ functions }) => functions),
    calls: edges.map(({ caller, callee, resolution }) => ({
      caller_id: idOf(caller),
      callee_id: idOf(callee),
      resolution,
    })),
    unresolved_calls: unresolved.map(({ caller, ...call }) => ({ caller_id: idOf(caller), ...call })),
    files: files.map(({ path, lineCount }) => ({ path, line_count: lineCount })),
    file_problems: files.flatMap(({ path, problems }) => problems.map((problem) => ({ path, ...problem }))),
  };
}
