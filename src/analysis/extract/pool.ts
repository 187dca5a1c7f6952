// Extracts a repository's files: from the cache where it can, and in worker threads otherwise.
import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../core/package.js';
import { cachePath, readCache, writeCache } from './cache.js';
import type { ExtractedFile } from './extract.js';
import type { WorkerAnswer } from './worker.js';

export interface SourceFile {
  /** Relative to the repository's root, with `/` as the separator. */
  path: string;
  /** The SHA-256 of the content. */
  hash: string;
  /** An absolute path from which to read the content. */
  location: string;
}

export interface ExtractionOptions {
  cacheDir: string;
  jobs: number;
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

const BATCH_SIZE = 8;
/** Starting a worker and warming it up costs about as much as extracting this many files. */
const FILES_PER_WORKER = 40;
/** The stack has room for the deepest tree that extraction accepts. */
const RESOURCE_LIMITS = { stackSizeMb: 64, maxYoungGenerationSizeMb: 96 };

/** Takes batches from the shared queue until it is empty. */
async function drain(
  queue: SourceFile[],
  signal: AbortSignal | undefined,
  accept: (file: SourceFile, answer: WorkerAnswer) => void,
): Promise<void> {
  const worker = new Worker(packagePath('dist/analysis/extract/worker.js'), {
    resourceLimits: RESOURCE_LIMITS,
    execArgv: [],
  });
  const sent: SourceFile[][] = [];
  const send = (): void => {
    const batch = queue.splice(-BATCH_SIZE);
    if (batch.length === 0) return;
    sent.push(batch);
    worker.postMessage(batch.map(({ location }) => location));
  };
  try {
    // A second batch waits in the worker, so that the worker has work while this thread is busy.
    send();
    send();
    if (sent.length === 0) return;
    for await (const [answers] of on(worker, 'message', { signal })) {
      send();
      for (const [index, file] of (sent.shift() ?? []).entries()) accept(file, answers[index]);
      if (sent.length === 0) return;
    }
  } finally {
    queue.length = 0;
    void worker.terminate();
  }
}

function parsedOrUndefined(json: string | undefined): ExtractedFile | undefined {
  try {
    return json === undefined ? undefined : JSON.parse(json);
  } catch {
    // A damaged line counts as a cache miss.
    return undefined;
  }
}

/** One result per file, in the order given. */
export async function extractAll(
  repo: string,
  files: readonly SourceFile[],
  { cacheDir, jobs, signal, onProgress }: ExtractionOptions,
): Promise<ExtractedFile[]> {
  const path = cachePath(cacheDir, repo);
  const cached = await readCache(path);
  const distinct = new Map(files.map((file) => [file.hash, file]));
  const results = new Map<string, ExtractedFile>();
  const toCache = new Map<string, string>();
  const queue: SourceFile[] = [];
  for (const [hash, file] of distinct) {
    const json = cached.get(hash);
    const result = parsedOrUndefined(json);
    if (json && result) {
      results.set(hash, result);
      toCache.set(hash, json);
    } else queue.push(file);
  }

  const report = (): void => onProgress?.(files.length - distinct.size + results.size, files.length);
  const accept = ({ hash }: SourceFile, { json, cacheable }: WorkerAnswer): void => {
    results.set(hash, JSON.parse(json));
    if (cacheable) toCache.set(hash, json);
    report();
  };
  report();
  const workerCount = Math.min(Math.max(1, jobs), Math.ceil(queue.length / FILES_PER_WORKER));
  await Promise.all(Array.from({ length: workerCount }, () => drain(queue, signal, accept)));
  if (workerCount > 0) writeCache(path, toCache);
  return files.map(({ hash }) => results.get(hash) as ExtractedFile);
}
