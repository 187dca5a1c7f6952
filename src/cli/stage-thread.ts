// The second thread of stoppable.ts. It runs one stage, and sends back its events and its result.
import { parentPort, workerData } from 'node:worker_threads';
import { BreakpointError, codeOf, InputError, messageOf } from '../core/errors.js';
import type { StageEvent } from '../core/progress.js';
import { PARSED } from '../library/options.js';
import type { ThreadMessage, ThreadRequest } from './stoppable.js';

const { name, options } = workerData as ThreadRequest;
const send = (message: ThreadMessage): void => parentPort?.postMessage(message);
const controller = new AbortController();
parentPort?.once('message', () => controller.abort());

try {
  const onEvent = (event: StageEvent): void => send({ event });
  const given = { ...options, signal: controller.signal, onEvent, [PARSED]: true };
  const { [name]: stage } = await import('../library/stages.js');
  send({ result: await stage(given as never) });
} catch (thrown) {
  const error = Object.assign(new Error(messageOf(thrown)), { stack: (thrown as Error | undefined)?.stack });
  const kind = thrown instanceof InputError ? 'input' : thrown instanceof BreakpointError ? 'known' : 'other';
  send({ error, kind, code: codeOf(thrown) });
} finally {
  parentPort?.close();
}
