// One order on a worker: fetch what it reads, run it, and leave its outcome in the store.
import { causeOf, InputError } from '../../core/errors.js';
import { PromiseCache } from '../../core/promise-cache.js';
import type { RecordBody, RecordKind } from '../../schema/subjects.js';
import { replaceRecord } from '../../store/records.js';
import type { SharedStore } from '../../store/shared/shared-store.js';
import { Courier, type Parcel, parcelSchema } from '../../store/shared/transfer.js';
import { Workspace } from '../../store/workspace.js';
import { findOutcome, type Order, type Outcome, outcomeKey } from './messages.js';
import { OWN_NAME } from './process-list.js';

type Key = Pick<Parcel, 'kind' | 'id'>;

/** A worker's workspace for one coordinator's. */
export class Study {
  readonly courier: Courier;
  private readonly laid = new PromiseCache<Key>();

  constructor(folder: string, store: SharedStore) {
    this.courier = new Courier(new Workspace(folder), store);
  }

  /** The coordinator's record stands, even where this worker once made another of that id. */
  async lay(parcels: Parcel[]): Promise<void> {
    await this.courier.fetchBlobs(parcels);
    for (const { kind, id, body } of parcels)
      replaceRecord(this.courier.workspace, kind, id, body as RecordBody<RecordKind>);
  }

  layInput(hash: string): Promise<Key> {
    return this.laid.run(hash, async () => {
      const parcel = parcelSchema.parse(JSON.parse((await this.courier.fetch(hash)).toString()));
      await this.lay([parcel]);
      return { kind: parcel.kind, id: parcel.id };
    });
  }
}

const nameOf = ({ kind, id }: Key): string => `${kind} ${id}`;

export class Errand {
  /** The job's own view of the study, which notes each record that it makes or finds. */
  readonly workspace: Workspace;
  private readonly used = new Map<string, Key>();
  private inputs: Key[] = [];
  private saving = Promise.resolve();

  constructor(
    private readonly study: Study,
    private readonly order: Order,
    private readonly id: string,
  ) {
    this.workspace = new Workspace(study.courier.workspace.root);
    this.workspace.onRecord = (kind, recordId) => {
      const key = { kind, id: recordId };
      const isNew = !this.used.has(nameOf(key));
      this.used.set(nameOf(key), key);
      // It is paid for, and grading it may take minutes.
      if (isNew && kind === 'attempt')
        this.saving = this.saving.then(() => this.save(null, false)).catch(() => {});
    };
  }

  /** False where it has been done. Otherwise it takes over what an earlier try had paid for. */
  async prepare(): Promise<boolean> {
    const earlier = await findOutcome(this.study.courier.store, this.order.study, this.id);
    if (earlier?.ending) return false;
    await this.study.lay(earlier?.records ?? []);
    for (const { kind, id } of earlier?.records ?? []) this.used.set(nameOf({ kind, id }), { kind, id });
    this.inputs = await Promise.all(this.order.inputs.map((hash) => this.study.layInput(hash)));
    return true;
  }

  async succeed(value: unknown): Promise<void> {
    const { id, error = null } = value as { id?: string; error?: string | null };
    // An environment shares its id with its baseline, and is no job's result.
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
      { error: { name, message: `${causeOf(error)}\nThat was on the worker ${OWN_NAME}.` } },
      true,
    );
  }

  /** Leaves what was paid for to the worker that gets the job next. */
  async pause(): Promise<void> {
    await this.saving;
    await this.save(null, false);
  }

  private async save(ending: Outcome['ending'], is_fault: boolean): Promise<void> {
    const { courier } = this.study;
    const given = new Set(this.inputs.map(nameOf));
    const made = [...this.used.values()].filter((key) => !given.has(nameOf(key)));
    const records = await Promise.all(made.map(({ kind, id }) => courier.pack(kind, id)));
    const outcome: Outcome = { command: this.order.command, records, ending, is_fault };
    await courier.store.put(outcomeKey(this.order.study, this.id), Buffer.from(JSON.stringify(outcome)));
  }
}
