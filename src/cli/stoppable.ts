// The stages that can compute for a long time without a pause. Node handles a signal only between two pieces of work, so
// the command runs these stages in a second thread. The first thread then stays free for Ctrl-C and for progress.
import { Worker } from 'node:worker_threads';
import { BreakpointError, InputError } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import type { StageEvent } from '../core/progress.js';
import type * as library from '../library/stages.js';
import type { StageOptions } from '../pipeline/stage.js';

type Library = typeof library;

export interface ThreadRequest {
  name: keyof Library;
  options: object;
}

/** An error loses its class on its way between threads. */
export type ThreadMessage =
  | { event: StageEvent }
  | { result: unknown }
  | { error: Error; kind: 'input' | 'known' | 'other'; code: string | undefined };

/** How long a stage may take to stop by itself. After that the process ends, which loses nothing that was stored. */
const PATIENCE_MS = 800;

/** The stage is still running, so the process must be ended. */
export class StillRunning extends Error {}

function errorOf({ error, kind, code }: Extract<ThreadMessage, { error: Error }>): Error {
  const restored =
    kind === 'other' ? error : new (kind === 'input' ? InputError : BreakpointError)(error.message);
  return Object.assign(restored, { code, stack: error.stack });
}

function inThread<Name extends keyof Library>(name: Name): Library[Name] {
  const run = ({ signal, onEvent, ...options }: StageOptions): Promise<unknown> =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const workerData: ThreadRequest = { name, options };
      const thread = new Worker(packagePath('dist/cli/stage-thread.js'), { workerData });
      const stop = (): void => {
        thread.postMessage('stop');
        setTimeout(() => reject(new StillRunning()), PATIENCE_MS).unref();
      };
      signal?.addEventListener('abort', stop);
      thread.on('error', reject).on('message', (message: ThreadMessage) => {
        if ('event' in message) onEvent?.(message.event);
        else if ('result' in message) resolve(message.result);
        else reject(errorOf(message));
      });
    });
  return run as Library[Name];
}

export const calibrate = inThread('calibrate');
export const callGraph = inThread('callGraph');
export const compare = inThread('compare');
export const describe = inThread('describe');
export const exportSet = inThread('exportSet');
export const importFeatures = inThread('importFeatures');
export const importResults = inThread('importResults');
export const plot = inThread('plot');
export const rank = inThread('rank');
export const report = inThread('report');
export const select = inThread('select');
export const stats = inThread('stats');
