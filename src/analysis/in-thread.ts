import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../core/package.js';
import type { Analysis, AnalysisInput } from './analyze.js';
import type { ExtractionOptions } from './extract/pool.js';

/** The same as `analyzeSources`, but this thread stays free. Resolving calls and measuring the graph can take minutes. */
export async function analyzeInThread(
  input: AnalysisInput,
  { cacheDir, jobs, signal, onProgress }: ExtractionOptions,
): Promise<Analysis> {
  signal?.throwIfAborted();
  const script = packagePath('dist/analysis/analysis-thread.js');
  const thread = new Worker(script, { workerData: { input, cacheDir, jobs }, execArgv: [] });
  try {
    for await (const [message] of on(thread, 'message', { signal, close: ['exit'] })) {
      if (typeof message !== 'number') return message;
      onProgress?.(message, input.files.length);
    }
    throw new Error(`The analysis of ${input.repo} ended without a result`);
  } finally {
    void thread.terminate();
  }
}
