// Puts jobs on the queue, and reports when each job is done. Redis may lose jobs, so unfinished jobs are sent again at
// regular intervals. If such a job was already done, the worker finds its result in the store.
import { Queue, QueueEvents } from 'bullmq';
import type { Redis } from 'ioredis';
import { groupBy } from '../../core/collections.js';
import { BreakpointError } from '../../core/errors.js';
import { PRIORITY } from '../executor.js';
import { type JobMessage, QUEUE_KINDS, type QueueKind, queueKindOf, queueName } from './messages.js';
import { briefly } from './redis.js';

const RESEND_MS = 10_000;
const BULK = 500;

interface PendingJob {
  message: JobMessage;
  onSteps(total: number): void;
  resolve(): void;
  reject(error: unknown): void;
}

export class Dispatcher {
  private readonly open = new Map<string, PendingJob>();
  private readonly unsent = new Set<string>();
  private readonly queues: Record<QueueKind, Queue>;
  private readonly listeners: QueueEvents[];
  private readonly timer: NodeJS.Timeout;
  private isSending = false;
  private closed: unknown;

  constructor(private readonly redis: Redis) {
    const queueFor = (kind: QueueKind): Queue =>
      new Queue(queueName(kind), { connection: redis }).on('error', () => {});
    this.queues = { cores: queueFor('cores'), attempts: queueFor('attempts') };
    this.listeners = QUEUE_KINDS.map((kind) =>
      new QueueEvents(queueName(kind), { connection: redis, lastEventId: '$' })
        .on('error', () => {})
        .on('progress', ({ jobId, data }) => this.open.get(jobId)?.onSteps(Number(data)))
        .on('completed', ({ jobId }) => this.take(jobId)?.resolve())
        .on('failed', ({ jobId, failedReason }) => {
          const cause = /stalled/.test(failedReason)
            ? 'Several workers crashed or stopped responding while running the same job. The job may need more memory than they have.'
            : failedReason;
          this.take(jobId)?.reject(new BreakpointError(cause));
        }),
    );
    this.timer = setInterval(this.resend, RESEND_MS);
    redis.on('ready', this.resend);
  }

  async ready(): Promise<void> {
    await Promise.all(this.listeners.map((listener) => listener.waitUntilReady()));
  }

  send(id: string, message: JobMessage, onSteps: PendingJob['onSteps']): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw this.closed;
      this.open.set(id, { message, onSteps, resolve, reject });
      this.unsent.add(id);
      void this.flush();
    });
  }

  /** Removes the jobs that no worker has started. Started jobs finish, and the next command finds their results. */
  async close(reason: unknown): Promise<void> {
    this.closed = reason;
    clearInterval(this.timer);
    this.redis.off('ready', this.resend);
    const open = [...this.open];
    for (const [id] of open) this.take(id)?.reject(reason);
    await briefly(
      Promise.allSettled(
        open.map(([id, { message }]) => this.queues[queueKindOf(message.spec.kind)].remove(id)),
      ),
    );
    await briefly(
      Promise.allSettled([...this.listeners, ...Object.values(this.queues)].map((part) => part.close())),
    );
  }

  private take(id: string): PendingJob | undefined {
    const open = this.open.get(id);
    this.open.delete(id);
    this.unsent.delete(id);
    return open;
  }

  private readonly resend = (): void => {
    for (const id of this.open.keys()) this.unsent.add(id);
    void this.flush();
  };

  private async flush(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    await new Promise(setImmediate);
    while (this.unsent.size > 0) {
      const ids: string[] = [];
      for (const id of this.unsent) if (ids.push(id) === BULK) break;
      const jobs = ids.map((id) => {
        this.unsent.delete(id);
        const { message } = this.open.get(id) as PendingJob;
        // BullMQ takes lower numbers first.
        const priority = 10 - (PRIORITY[message.spec.kind] ?? 0);
        return {
          name: message.spec.kind,
          data: message,
          opts: { jobId: id, priority, removeOnComplete: true, removeOnFail: true },
        };
      });
      const lanes = [...groupBy(jobs, ({ name }) => queueKindOf(name))];
      await Promise.all(lanes.map(([kind, own]) => this.queues[kind].addBulk(own))).catch((error: Error) => {
        // After a lost connection, we reconnect and send the jobs again.
        // But if the server rejects the jobs, sending them again will not help.
        if (/\b(OOM|NOPERM|READONLY|MISCONF)\b/.test(error.message))
          for (const id of ids)
            this.take(id)?.reject(new BreakpointError(`Redis refuses the jobs: ${error.message}`));
      });
    }
    this.isSending = false;
  }
}
