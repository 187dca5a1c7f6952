// The processes that run users' queries: a fresh one for each, so that none inherits another's memory or settings.
import { BreakpointError, messageOf } from '../core/errors.js';
import type { Answer, Query } from './api.js';
import { Child } from './child.js';
import { type QueryLimits, tooSlow } from './limits.js';

const MOST = 3;
const IDLE_MS = 10 * 60_000;
/** A page that turns to other rows of a result drops one request and sends the next. That must not end the query. */
const GRACE_MS = 250;
/** Starting the next process takes a core, which the page needs first, to draw its answer. */
const SPARE_DELAY_MS = 300;

interface ResultProcess {
  child: Child;
  /** Requests whose senders are still there. */
  waiting: number;
  expiry: NodeJS.Timeout;
}

export class QueryPool {
  /** By query, the least recently used first. */
  readonly #holders = new Map<string, ResultProcess>();
  #spare: Child | undefined = new Child('page');
  #isClosed = false;

  constructor(readonly limits: QueryLimits) {}

  #drop(key: string): void {
    const holder = this.#holders.get(key);
    holder?.child.end();
    clearTimeout(holder?.expiry);
    this.#holders.delete(key);
  }

  #newHolder(key: string): ResultProcess {
    if (this.#holders.size >= MOST) {
      const [idle] = [...this.#holders].find(([, { child }]) => !child.isBusy) ?? [];
      if (!idle) throw new BreakpointError(`${MOST} queries are running already. Stop one, or wait for it.`);
      this.#drop(idle);
    }
    const child = this.#spare && !this.#spare.hasEnded ? this.#spare : new Child('page');
    this.#spare = undefined;
    return { child, waiting: 0, expiry: setTimeout(() => this.#drop(key), IDLE_MS) };
  }

  #holderOf({ ticket, sql, params }: Query): ResultProcess {
    for (const [key, { child }] of this.#holders) if (child.hasEnded) this.#drop(key);
    const key = JSON.stringify([ticket, sql, params]);
    const holder = this.#holders.get(key) ?? this.#newHolder(key);
    this.#holders.delete(key);
    this.#holders.set(key, holder);
    holder.expiry.refresh();
    return holder;
  }

  async #within<T>(holder: ResultProcess, signal: AbortSignal, work: Promise<T>): Promise<T> {
    const { child } = holder;
    const deadline = setTimeout(() => child.end(new Error(tooSlow(this.limits))), this.limits.seconds * 1000);
    let grace: NodeJS.Timeout | undefined;
    const leave = (): void => {
      holder.waiting--;
      grace = setTimeout(() => holder.waiting === 0 && child.end(), GRACE_MS);
    };
    holder.waiting++;
    if (signal.aborted) leave();
    else signal.addEventListener('abort', leave);
    try {
      return await work;
    } finally {
      signal.removeEventListener('abort', leave);
      if (!signal.aborted) holder.waiting--;
      clearTimeout(deadline);
      clearTimeout(grace);
    }
  }

  /** `signal` tells that the sender has gone. Whatever goes wrong comes back as the query's fault. */
  async ask<T>(
    query: Query,
    signal: AbortSignal,
    call: (child: Child) => Promise<Answer<T>>,
  ): Promise<Answer<T>> {
    try {
      const holder = this.#holderOf(query);
      return await this.#within(holder, signal, call(holder.child));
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
    for (const key of this.#holders.keys()) this.#drop(key);
  }
}
