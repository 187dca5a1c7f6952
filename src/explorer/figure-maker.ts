// Draws figures, or fits models, in a separate process, because their fits and bootstraps would block every other request.
import { Child } from './child.js';
import type { Tasks } from './child-main.js';

/**
 * How long an abandoned figure may run before its process is killed. A new process needs about this long to load Vega,
 * so killing the old process sooner would save no time.
 */
const GRACE_MS = 1000;
const ABANDONED = new Error('Nobody waits for this figure.');

export class FigureMaker {
  #child: Child | undefined;
  #isClosed = false;

  /** The process starts with the first request, and loads the code of `task`. */
  constructor(private readonly task: keyof Tasks) {}

  /** `signal` aborts when the client disconnects. Its figure is then stopped, so that it does not delay others. */
  async ask<T>(signal: AbortSignal, call: (child: Child) => Promise<T>): Promise<T> {
    if (this.#isClosed) throw new Error('The explorer is closing.');
    if (!this.#child || this.#child.hasEnded) this.#child = new Child(this.task);
    const child = this.#child;
    let grace: NodeJS.Timeout | undefined;
    const leave = (): void => {
      grace = setTimeout(() => child.end(ABANDONED), GRACE_MS);
    };
    signal.addEventListener('abort', leave);
    try {
      return await call(child);
    } catch (error) {
      // This request failed only because it was queued behind an abandoned figure, so try again.
      if (error === ABANDONED && !signal.aborted) return this.ask(signal, call);
      throw error;
    } finally {
      signal.removeEventListener('abort', leave);
      clearTimeout(grace);
    }
  }

  close(): void {
    this.#child?.end();
    this.#isClosed = true;
  }
}
