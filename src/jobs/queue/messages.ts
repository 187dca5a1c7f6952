// What a coordinator and its workers say to each other. Redis carries jobs, and the store carries results.
// No key or password is in either.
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

/** What holds for all the jobs of one command. */
const commandContextSchema = z.object({
  /** The coordinator's workspace. Workers keep each apart. */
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
  /** The hashes of the packed records that it reads. */
  inputs: z.array(hashSchema),
});

const recordKey = packedRecordSchema.pick({ kind: true, id: true });

const jobResultSchema = z.object({
  command: idSchema,
  records: z.array(packedRecordSchema),
  /** Null while it holds only what a job has paid for so far. */
  ending: z
    .union([
      z.object({ record: recordKey }),
      z.object({ value: z.json() }),
      z.object({ error: z.object({ name: z.string(), message: z.string() }) }),
    ])
    .nullable(),
  /** It failed, or ended in an error that the next command should try again. */
  is_fault: z.boolean(),
});

export type CommandContext = z.infer<typeof commandContextSchema>;
export type JobMessage = z.infer<typeof jobMessageSchema>;
export type JobResult = z.infer<typeof jobResultSchema>;

export const resultKey = (study: string, job: string): string =>
  `outcomes/${study}/${job.slice(0, 2)}/${job}`;

/** One that cannot be read counts as none, so its job is done again. */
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

/** Two checkouts can share a number and differ, so it also has a hash of the code that jobs run. */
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

/** Each version has queues of its own, so a job can never reach a worker of another. */
export const queueName = (kind: QueueKind): string => `breakpoint-${codeVersion()}-${kind}`;
