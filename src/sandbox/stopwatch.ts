const TICK_MS = 1000;
/** A longer gap between ticks means that this process was suspended, as by Ctrl-Z. */
const LONGEST_GAP_MS = 5000;

/** Counts only the time when this process was not suspended, so that a pause is not mistaken for a test that hangs. */
export class Stopwatch {
  #counted = 0;
  #last = performance.now();
  #timer: NodeJS.Timeout | undefined;

  constructor(limitSeconds: number, onExpiry: () => void) {
    const tick = (): void => {
      const left = (limitSeconds - this.seconds()) * 1000;
      if (left <= 0) onExpiry();
      else this.#timer = setTimeout(afterPolling, Math.min(TICK_MS, left));
    };
    // After a pause, Node runs timers before it reports that a process has exited. A short extra wait lets the exit
    // arrive first.
    const afterPolling = (): void => {
      this.#timer = setTimeout(tick, 2);
    };
    tick();
  }

  seconds(): number {
    const now = performance.now();
    const gap = now - this.#last;
    this.#counted += gap > LONGEST_GAP_MS ? TICK_MS : gap;
    this.#last = now;
    return this.#counted / 1000;
  }

  stop(): void {
    clearTimeout(this.#timer);
  }
}
