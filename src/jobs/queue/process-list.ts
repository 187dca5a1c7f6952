// Who is on the queue now. Each says so again every few seconds, by the server's clock.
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

/** Every release uses this key, so that each can tell a user that another release is on the queue. */
const KEY = 'breakpoint:roster';
const BEAT_MS = 2000;
/** An analysis can keep a process from its timers for a while. */
const ABSENT_SECONDS = 30;

export const OWN_NAME = `${hostname()}/${process.pid}`;

/** Calls `onOthers` now and after each beat. Returns the function that leaves. */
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
