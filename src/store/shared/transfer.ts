// Copies records, and the blobs that they refer to, between a workspace and the shared store.
import { existsSync } from 'node:fs';
import PQueue from 'p-queue';
import { z } from 'zod';
import { BreakpointError } from '../../core/errors.js';
import { hashBytes } from '../../core/hash.js';
import { PromiseCache } from '../../core/promise-cache.js';
import { hashSchema, idSchema } from '../../schema/fields.js';
import { RECORD_KINDS, type RecordKind } from '../../schema/subjects.js';
import { blobPath, putBlob, readBlob } from '../blobs.js';
import { readRecord } from '../records.js';
import { blobsOf } from '../references.js';
import type { Workspace } from '../workspace.js';
import type { SharedStore } from './shared-store.js';

export const packedRecordSchema = z.object({
  kind: z.enum(RECORD_KINDS),
  id: idSchema,
  body: z.looseObject({}),
  blobs: z.array(hashSchema),
});

export type PackedRecord = z.infer<typeof packedRecordSchema>;

const TRANSFERS = 16;

export const blobKey = (hash: string): string => `blobs/${hash.slice(0, 2)}/${hash}`;

export class StoreTransfer {
  private readonly transfers = new PQueue({ concurrency: TRANSFERS });
  private readonly sent = new PromiseCache<void>();

  constructor(
    readonly workspace: Workspace,
    readonly store: SharedStore,
  ) {}

  /** Uploads content as a blob, and returns its hash. */
  async send(content: Buffer, hash = hashBytes(content)): Promise<string> {
    await this.sendOnce(hash, () => content);
    return hash;
  }

  async fetch(hash: string): Promise<Buffer> {
    const content = await this.transfers.add(() => this.store.get(blobKey(hash)));
    if (content && hashBytes(content) === hash) return content;
    const next = content
      ? 'is damaged. Delete it from the store'
      : 'is missing. Check that every machine has the same store';
    throw new BreakpointError(
      `${blobKey(hash)} in the store ${this.store.address} ${next}, and run the command again.`,
    );
  }

  /** Uploads a record's blobs, and returns the record together with the hashes of those blobs. */
  async pack(kind: RecordKind, id: string): Promise<PackedRecord> {
    const { id: _id, ...body } = readRecord(this.workspace, kind, id);
    const blobs = blobsOf(this.workspace, kind, body);
    await Promise.all(blobs.map((hash) => this.sendOnce(hash, () => readBlob(this.workspace, hash))));
    return { kind, id, body, blobs };
  }

  /** Downloads the blobs that the workspace lacks. Call this before storing the records that refer to them. */
  async fetchBlobs(packed: PackedRecord[]): Promise<void> {
    const missing = [...new Set(packed.flatMap(({ blobs }) => blobs))].filter(
      (hash) => !existsSync(blobPath(this.workspace, hash)),
    );
    await Promise.all(missing.map(async (hash) => putBlob(this.workspace, await this.fetch(hash))));
  }

  private sendOnce(hash: string, read: () => Buffer): Promise<void> {
    return this.sent.run(hash, () =>
      this.transfers.add(async () => {
        if (!(await this.store.has(blobKey(hash)))) await this.store.put(blobKey(hash), read());
      }),
    );
  }
}
