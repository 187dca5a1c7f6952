// Runs one job on a worker: fetches its inputs, runs it, and puts its result in the shared store.
import { causeOf, InputError } from '../../core/errors.js';
import { PromiseCache } from '../../core/promise-cache.js';
import type { RecordBody, RecordKind } from '../../schema/subjects.js';
import { replaceRecord } from '../../store/records.js';
import type { SharedStore } from '../../store/shared/shared-store.js';
import { type PackedRecord, packedRecordSchema, StoreTransfer } from '../../store/shared/transfer.js';
import { Workspace } from '../../store/workspace.js';
import { findResult, type JobMessage, type JobResult, resultKey } from './messages.js';
import { OWN_NAME } from './process-list.js';

type PackedKey = Pick<PackedRecord, 'kind' | 'id'>;

/** The workspace that a worker keeps for one coordinator's workspace. */
export class WorkerWorkspace {
  readonly transfer: StoreTransfer;
  private readonly stored = new PromiseCache<PackedKey>();

  constructor(folder: string, store: SharedStore) {
    this.transfer = new StoreTransfer(new Workspace(folder), store);
  }

  /** The coordinator's records replace any records with the same ids that this worker made earlier. */
  async storeRecords(packed: PackedRecord[]): Promise<void> {
    await this.transfer.fetchBlobs(packed);
    for (const { kind, id, body } of packed)
      replaceRecord(this.transfer.workspace, kind, id, body as RecordBody<RecordKind>);
  }

  storeInput(hash: string): Promise<PackedKey> {
    return this.stored.run(hash, async () => {
      const record = packedRecordSchema.parse(JSON.parse((await this.transfer.fetch(hash)).toString()));
      await this.storeRecords([record]);
      return { kind: record.kind, id: record.id };
    });
  }
}

const nameOf = ({ kind, id }: PackedKey): string => `${kind} ${id}`;

export class WorkerJob {
  /** The job's own `Workspace` object, which tracks each record that the job stores or reads. */
  readonly workspace: Workspace;
  private readonly used = new Map<string, PackedKey>();
  private inputs: PackedKey[] = [];
  private saving = Promise.resolve();

  constructor(
    private readonly study: WorkerWorkspace,
    private readonly message: JobMessage,
    private readonly id: string,
  ) {
    this.workspace = new Workspace(study.transfer.workspace.root);
    this.workspace.onRecord = (kind, recordId) => {
      const key = { kind, id: recordId };
      const isNew = !this.used.has(nameOf(key));
      this.used.set(nameOf(key), key);
      // Save a new attempt at once, because it has been paid for and grading may take minutes.
      if (isNew && kind === 'attempt')
        this.saving = this.saving.then(() => this.save(null, false)).catch(() => {});
    };
  }

  /**
   * Returns false if the job is already done. Otherwise loads its inputs, and any records that an earlier try paid for.
   */
  async prepare(): Promise<boolean> {
    const earlier = await findResult(this.study.transfer.store, this.message.study, this.id);
    if (earlier?.ending) return false;
    await this.study.storeRecords(earlier?.records ?? []);
    for (const { kind, id } of earlier?.records ?? []) this.used.set(nameOf({ kind, id }), { kind, id });
    this.inputs = await Promise.all(this.message.inputs.map((hash) => this.study.storeInput(hash)));
    return true;
  }

  async succeed(value: unknown): Promise<void> {
    const { id, error = null } = value as { id?: string; error?: string | null };
    // An environment has the same id as its baseline, but it is never the result of a job.
    const record = [...this.used.values()].find((key) => key.id === id && key.kind !== 'environment');
    await this.saving;
    await this.save(
      record ? { record } : { value: value as null },
      record?.kind === 'attempt_error' || error !== null,
    );
  }

  async fail(error: unknown): Promise<void> {
    const name = error instanceof InputError ? 'InputError' : 'BreakpointError';
    await this.saving;
    await this.save(
      { error: { name, message: `${causeOf(error)}\nThis error happened on the worker ${OWN_NAME}.` } },
      true,
    );
  }

  /** Saves the records that were paid for, so that the next worker to get the job can reuse them. */
  async pause(): Promise<void> {
    await this.saving;
    await this.save(null, false);
  }

  private async save(ending: JobResult['ending'], is_fault: boolean): Promise<void> {
    const { transfer } = this.study;
    const given = new Set(this.inputs.map(nameOf));
    const made = [...this.used.values()].filter((key) => !given.has(nameOf(key)));
    const records = await Promise.all(made.map(({ kind, id }) => transfer.pack(kind, id)));
    const outcome: JobResult = { command: this.message.command, records, ending, is_fault };
    await transfer.store.put(resultKey(this.message.study, this.id), Buffer.from(JSON.stringify(outcome)));
  }
}
