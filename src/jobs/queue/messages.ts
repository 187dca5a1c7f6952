// The messages between a coordinator and its workers. Jobs go through Redis, and results go through the shared store.
// Neither contains a key or a password.
import { readdirSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { hashBytes } from '../../core/hash.js';
import { packagePath, packageVersion } from '../../core/package.js';
import { SANDBOX_CHOICES } from '../../sandbox/choose.js';
import { hashSchema, idSchema } from '../../schema/fields.js';
import type { SharedStore } from '../../store/shared/shared-store.js';
import { packedRecordSchema } from '../../store/shared/transfer.js';
import { isWaiting } from '../executor.js';
import { type JobKind, jobSchema } from '../spec.js';

/** The settings that all jobs of one command share. */
const commandContextSchema = z.object({
  /** Identifies the coordinator's workspace. A worker keeps a separate folder for each workspace. */
  study: idSchema,
  command: idSchema,
  store: z.string(),
  sandbox: z.enum(SANDBOX_CHOICES),
  runs_model_code: z.boolean(),
  /** The names that were given to --env. */
  variables: z.array(z.string()),
});

export const jobMessageSchema = commandContextSchema.extend({
  spec: jobSchema,
  /** The hashes of the packed records that the job reads. */
  inputs: z.array(hashSchema),
});

const recordKey = packedRecordSchema.pick({ kind: true, id: true });

const jobResultSchema = z.object({
  command: idSchema,
  records: z.array(packedRecordSchema),
  /** Null if the job is unfinished. Then `records` holds only the work that has been paid for so far. */
  ending: z
    .union([
      z.object({ record: recordKey }),
      z.object({ value: z.json() }),
      z.object({ error: z.object({ name: z.string(), message: z.string() }) }),
    ])
    .nullable(),
  /** The job failed, or its result records an error. The next command should try the job again. */
  is_fault: z.boolean(),
});

export type CommandContext = z.infer<typeof commandContextSchema>;
export type JobMessage = z.infer<typeof jobMessageSchema>;
export type JobResult = z.infer<typeof jobResultSchema>;

export const resultKey = (study: string, job: string): string =>
  `outcomes/${study}/${job.slice(0, 2)}/${job}`;

/** A result that cannot be read is treated as missing, so its job runs again. */
export async function findResult(
  store: SharedStore,
  study: string,
  job: string,
): Promise<JobResult | undefined> {
  const content = await store.get(resultKey(study, job));
  try {
    return content && jobResultSchema.parse(JSON.parse(content.toString()));
  } catch {
    return undefined;
  }
}

let version: string | undefined;

/**
 * The package's version, plus a hash of the code that jobs run.
 * Two checkouts can have the same version number but different code.
 */
export function codeVersion(): string {
  const hashesIn = (folder: string, pattern: RegExp): string[] =>
    readdirSync(packagePath(folder), { recursive: true, encoding: 'utf8' })
      .filter((file) => pattern.test(file))
      .sort()
      .map((file) => hashBytes(readFileSync(packagePath(folder, file))));
  version ??= `${packageVersion()}+${hashBytes([...hashesIn('dist', /^(?!explorer).*\.js$/), ...hashesIn('src', /\.py$/)].join()).slice(0, 10)}`;
  return version;
}

export const QUEUE_KINDS = ['cores', 'attempts'] as const;
export type QueueKind = (typeof QUEUE_KINDS)[number];

export const queueKindOf = (kind: JobKind): QueueKind => (isWaiting(kind) ? 'attempts' : 'cores');

/** Each code version has its own queues, so a job never reaches a worker with a different version. */
export const queueName = (kind: QueueKind): string => `breakpoint-${codeVersion()}-${kind}`;
