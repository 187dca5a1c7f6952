// What a coordinator and its workers say to each other. Redis carries orders, and the store carries outcomes.
// No key or password is in either.
import { readdirSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { hashBytes } from '../../core/hash.js';
import { packagePath, packageVersion } from '../../core/package.js';
import { SANDBOX_CHOICES } from '../../sandbox/choose.js';
import { hashSchema, idSchema } from '../../schema/fields.js';
import type { SharedStore } from '../../store/shared/shared-store.js';
import { parcelSchema } from '../../store/shared/transfer.js';
import { isWaiting } from '../executor.js';
import type { JobKind } from '../spec.js';
import { jobSchema } from '../spec.js';

/** What holds for all the jobs of one command. */
const termsSchema = z.object({
  /** The coordinator's workspace. Workers keep each apart. */
  study: idSchema,
  command: idSchema,
  store: z.string(),
  sandbox: z.enum(SANDBOX_CHOICES),
  runs_model_code: z.boolean(),
  /** The names that were given to --env. */
  variables: z.array(z.string()),
});

export const orderSchema = termsSchema.extend({
  spec: jobSchema,
  /** The hashes of the parcels of the records that it reads. */
  inputs: z.array(hashSchema),
});

const recordKey = parcelSchema.pick({ kind: true, id: true });

const outcomeSchema = z.object({
  command: idSchema,
  records: z.array(parcelSchema),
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

export type Terms = z.infer<typeof termsSchema>;
export type Order = z.infer<typeof orderSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;

export const outcomeKey = (study: string, job: string): string =>
  `outcomes/${study}/${job.slice(0, 2)}/${job}`;

/** One that cannot be read counts as none, so its job is done again. */
export async function findOutcome(
  store: SharedStore,
  study: string,
  job: string,
): Promise<Outcome | undefined> {
  const content = await store.get(outcomeKey(study, job));
  try {
    return content && outcomeSchema.parse(JSON.parse(content.toString()));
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

export const LANES = ['cores', 'attempts'] as const;
export type Lane = (typeof LANES)[number];

export const laneOf = (kind: JobKind): Lane => (isWaiting(kind) ? 'attempts' : 'cores');

/** Each version has queues of its own, so a job can never reach a worker of another. */
export const queueName = (lane: Lane): string => `breakpoint-${codeVersion()}-${lane}`;
