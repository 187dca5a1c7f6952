// The list of coordinators and workers on the queue.
// Each process renews its entry every few seconds, using the Redis server's clock.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Redis } from 'ioredis';
import { codeVersion } from './messages.js';
import { briefly } from './redis.js';

export interface QueueProcess {
  role: 'coordinator' | 'worker';
  name: string;
  version: string;
  cores: number;
  attempts: number;
}

/** Every release uses this key, so that we can tell the user when a different release is on the queue. */
const KEY = 'breakpoint:roster';
const BEAT_MS = 2000;
/** An entry expires after this long. The limit is generous because an analysis can delay a process's timers. */
const ABSENT_SECONDS = 30;

export const OWN_NAME = `${hostname()}/${process.pid}`;

/**
 * Adds this process to the list. Calls `onOthers` now and after each renewal. Returns a function that leaves the list.
 */
export async function joinProcessList(
  redis: Redis,
  own: Pick<QueueProcess, 'role' | 'cores' | 'attempts'>,
  onOthers: (others: QueueProcess[]) => void,
): Promise<() => Promise<void>> {
  const entry = JSON.stringify({ ...own, name: OWN_NAME, version: codeVersion(), id: randomUUID() });
  let [timer, hasLeft]: [NodeJS.Timeout | undefined, boolean] = [undefined, false];
  const beat = async (): Promise<void> => {
    const [now] = await redis.time();
    if (hasLeft) return;
    await redis.zadd(KEY, Number(now), entry);
    await redis.zremrangebyscore(KEY, '-inf', Number(now) - ABSENT_SECONDS);
    const members = (await redis.zrange(KEY, '0', '-1')).map((text) => JSON.parse(text) as QueueProcess);
    onOthers(members.filter(({ role }) => role !== own.role));
  };
  const goOn = (): void => {
    if (!hasLeft) timer = setTimeout(() => beat().then(goOn, goOn), BEAT_MS);
  };
  await beat();
  goOn();
  return () => {
    hasLeft = true;
    clearTimeout(timer);
    return briefly(redis.zrem(KEY, entry));
  };
}
