// A worker claims a paid job in the shared store.
// This stops two workers from paying for the same job if Redis loses the job or delivers it twice.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SharedStore } from '../../store/shared/shared-store.js';

const BEATS_A_LEASE = 5;

/**
 * Waits until the claim is released, or has not changed for `leaseMs`.
 * The worker that holds a claim rewrites it regularly, so we never have to compare the clocks of two machines.
 */
async function awaitFree(
  store: SharedStore,
  key: string,
  leaseMs: number,
  signal: AbortSignal,
): Promise<void> {
  let [seen, since] = ['', 0];
  for (;;) {
    const claim = (await store.get(key))?.toString();
    if (!claim) return;
    if (claim !== seen) [seen, since] = [claim, performance.now()];
    else if (performance.now() - since > leaseMs) return;
    await sleep(Math.min(1000, leaseMs / BEATS_A_LEASE), undefined, { signal });
  }
}

export async function withClaim<T>(
  store: SharedStore,
  key: string,
  leaseMs: number,
  signal: AbortSignal,
  work: () => Promise<T>,
): Promise<T> {
  await awaitFree(store, key, leaseMs, signal);
  const beat = (): Promise<void> => store.put(key, Buffer.from(randomUUID()));
  let beating = beat();
  await beating;
  const timer = setInterval(() => {
    beating = beating.then(beat).catch(() => {});
  }, leaseMs / BEATS_A_LEASE);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await beating.then(() => store.put(key, Buffer.alloc(0))).catch(() => {});
  }
}
