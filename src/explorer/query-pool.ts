// The processes that run users' queries. Each query gets a new process, so it inherits no memory or settings.
import { BreakpointError, messageOf } from '../core/errors.js';
import { type Answer, type Query, ROWS_GONE } from './api.js';
import { Child } from './child.js';
import { type QueryLimits, tooSlow } from './limits.js';

const MOST_QUERIES = 3;
const IDLE_MS = 10 * 60_000;
/** The browser may cancel one request and send another for the same query. We wait this long before ending the query. */
const GRACE_MS = 250;
/** Delay the start of the next spare process, because the browser first needs the CPU to draw the result. */
const SPARE_DELAY_MS = 300;

/** Only the first request of a query's page may run the query. The others read the rows that it left. */
type Request = Query & { mayRun?: boolean };

interface ResultProcess {
  child: Child;
  /** The number of requests whose clients are still connected. */
  waiting: number;
  /** Once the query has run, a client that leaves does not end the process, because the rows would be lost. */
  hasRun: boolean;
  expiry: NodeJS.Timeout;
}

export class QueryPool {
  /** The process of each query, with the least recently used first. */
  readonly #processes = new Map<string, ResultProcess>();
  #spare: Child | undefined = new Child('page');
  #isClosed = false;

  constructor(readonly limits: QueryLimits) {}

  #drop(key: string): void {
    const entry = this.#processes.get(key);
    entry?.child.end();
    clearTimeout(entry?.expiry);
    this.#processes.delete(key);
  }

  #newProcess(key: string): ResultProcess {
    if (this.#processes.size >= MOST_QUERIES) {
      const [idle] = [...this.#processes].find(([, { child }]) => !child.isBusy) ?? [];
      if (!idle)
        throw new BreakpointError(
          `${MOST_QUERIES} queries are running already. Stop one of them, or wait until one finishes.`,
        );
      this.#drop(idle);
    }
    const child = this.#spare && !this.#spare.hasEnded ? this.#spare : new Child('page');
    this.#spare = undefined;
    return { child, waiting: 0, hasRun: false, expiry: setTimeout(() => this.#drop(key), IDLE_MS) };
  }

  #processOf({ ticket, sql, params, mayRun }: Request): ResultProcess | undefined {
    for (const [key, { child }] of this.#processes) if (child.hasEnded) this.#drop(key);
    const key = JSON.stringify([ticket, sql, params]);
    const entry = this.#processes.get(key) ?? (mayRun ? this.#newProcess(key) : undefined);
    if (!entry) return undefined;
    this.#processes.delete(key);
    this.#processes.set(key, entry);
    entry.expiry.refresh();
    return entry;
  }

  /** An open page calls this now and then, so that its rows do not expire. Returns false if they are gone. */
  keep(query: Query): boolean {
    return this.#processOf(query) !== undefined;
  }

  async #within<T>(entry: ResultProcess, signal: AbortSignal, work: Promise<T>): Promise<T> {
    const { child } = entry;
    const deadline = setTimeout(() => child.end(new Error(tooSlow(this.limits))), this.limits.seconds * 1000);
    let grace: NodeJS.Timeout | undefined;
    const leave = (): void => {
      entry.waiting--;
      grace = setTimeout(() => entry.waiting === 0 && !entry.hasRun && child.end(), GRACE_MS);
    };
    entry.waiting++;
    if (signal.aborted) leave();
    else signal.addEventListener('abort', leave);
    try {
      const answer = await work;
      entry.hasRun = true;
      return answer;
    } finally {
      signal.removeEventListener('abort', leave);
      if (!signal.aborted) entry.waiting--;
      clearTimeout(deadline);
      clearTimeout(grace);
    }
  }

  /** `signal` aborts when the client disconnects. Any error is returned in the answer's `fault`. */
  async ask<T>(
    query: Request,
    signal: AbortSignal,
    call: (child: Child) => Promise<Answer<T>>,
  ): Promise<Answer<T>> {
    try {
      const entry = this.#processOf(query);
      if (!entry) throw new BreakpointError(ROWS_GONE);
      return await this.#within(entry, signal, call(entry.child));
    } catch (error) {
      return { parameters: Object.keys(query.params), fault: { message: messageOf(error), position: null } };
    } finally {
      setTimeout(() => {
        if (!this.#isClosed) this.#spare ??= new Child('page');
      }, SPARE_DELAY_MS).unref();
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#spare?.end();
    for (const key of this.#processes.keys()) this.#drop(key);
  }
}
