// The index that the page reads. It is a database snapshot, which is replaced in the background when there are new
// results.
import { statSync } from 'node:fs';
import { messageOf } from '../core/errors.js';
import { Snapshot } from '../db/explorer/snapshot.js';
import { damageWarning } from '../store/health.js';
import { runningMarks } from '../store/running.js';
import type { Workspace } from '../store/workspace.js';
import { Child } from './child.js';

/** After a refresh, we pause for this many times its duration, so that a running evaluation keeps most of the CPU. */
const PAUSE_FACTOR = 4;

export class LiveIndex {
  version = '';
  trouble: string | null = null;
  /** The marks of the runs that were being made when the snapshot was taken. */
  running: string[] = [];
  #snapshot: Snapshot | undefined;
  #syncer = new Child('sync');
  #refreshing: Promise<void> | undefined;
  #pausedUntil = 0;
  #isClosed = false;

  /** `prepare` builds the data that the views share. It runs before a new snapshot is shown. */
  constructor(
    private readonly workspace: Workspace,
    private readonly prepare: (snapshot: Snapshot) => Promise<unknown>,
  ) {}

  get database(): string | null {
    return this.workspace.exists() ? this.workspace.database : null;
  }

  /** A sync copies the database and reads records without yielding to the event loop, so it runs in another process. */
  #sync(isDamaged: boolean): Promise<void> {
    if (this.#syncer.hasEnded && !this.#isClosed) this.#syncer = new Child('sync');
    return this.#syncer.call('sync', { root: this.workspace.root, isDamaged });
  }

  async #replace(): Promise<void> {
    const { database } = this;
    const file = database ? statSync(database) : undefined;
    const version = file ? `${file.ino}-${file.mtimeMs}` : 'empty';
    if (version === this.version) return;
    const next = await Snapshot.open(database);
    let unused: Snapshot | undefined = next;
    try {
      await this.prepare(next);
      if (!this.#isClosed) [unused, this.#snapshot, this.version] = [this.#snapshot, next, version];
    } finally {
      unused?.retire();
    }
  }

  async load(): Promise<void> {
    // A run that ends during the sync still counts as running, because the snapshot may lack its last attempts.
    const before = runningMarks(this.workspace);
    await this.#sync(false);
    await this.#replace().catch(async () => {
      await this.#sync(true);
      await this.#replace();
    });
    this.running = [...new Set([...before, ...runningMarks(this.workspace)])].sort();
  }

  /** Looks for new results, unless a refresh is running or has just finished. Only an open page triggers this. */
  refresh(): void {
    const started = performance.now();
    if (this.#refreshing || started < this.#pausedUntil) return;
    this.#refreshing = this.load()
      .then(() => damageWarning(this.workspace) ?? null)
      .catch(messageOf)
      .then((trouble) => {
        this.trouble = trouble;
        this.#pausedUntil =
          performance.now() + Math.min(30_000, PAUSE_FACTOR * (performance.now() - started));
        this.#refreshing = undefined;
      });
  }

  /** Every query of `work` sees the same snapshot. */
  read<T>(work: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const snapshot = this.#snapshot as Snapshot;
    return snapshot.hold(() => work(snapshot));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    // Give a running sync time to finish. If it is killed, the next command may have to wait for its lock to expire.
    await Promise.race([this.#refreshing, new Promise((resolve) => setTimeout(resolve, 5000).unref())]);
    this.#syncer.end();
    this.#snapshot?.retire();
  }
}
