// The process that draws figures. Their fits and bootstraps would hold up every other request.
import { Child } from './child.js';

/** A new process takes about this long to load Vega, so a shorter wait is not worth ending the old one. */
const GRACE_MS = 1000;
const ABANDONED = new Error('Nobody waits for this figure.');

export class FigureMaker {
  #child: Child | undefined = new Child('figure');

  /** `signal` tells that the sender has gone. A figure that nobody waits for is not finished at others' cost. */
  async ask<T>(signal: AbortSignal, call: (child: Child) => Promise<T>): Promise<T> {
    if (this.#child?.hasEnded) this.#child = new Child('figure');
    const child = this.#child;
    if (!child) throw new Error('The explorer is closing.');
    let grace: NodeJS.Timeout | undefined;
    const leave = (): void => {
      grace = setTimeout(() => child.end(ABANDONED), GRACE_MS);
    };
    signal.addEventListener('abort', leave);
    try {
      return await call(child);
    } catch (error) {
      // It was only queued behind the one that was ended.
      if (error === ABANDONED && !signal.aborted) return this.ask(signal, call);
      throw error;
    } finally {
      signal.removeEventListener('abort', leave);
      clearTimeout(grace);
    }
  }

  close(): void {
    this.#child?.end();
    this.#child = undefined;
  }
}
