// The parts of an Inspect log, from its .eval archive or its .json.
import { z } from 'zod';
import { faultIn } from '../files/fault.js';
import { checked, hasKeys, onlyEntry, optional, timestamp, wholeNumber } from '../files/fields.js';
import type { InputFile } from '../files/input-file.js';
import { readJson } from '../files/json.js';
import { openZip } from '../files/zip.js';

const id = z.union([z.string(), z.number()]).transform(String);
const tokens = optional(z.int().nonnegative());

/** A time is needed only to tell which of two tries is later, so a log is read even if its times cannot be. */
const time = optional(timestamp).catch(null);

const header = z.object({
  status: z.string().default('started'),
  invalidated: optional(z.boolean()),
  eval: z.object({
    created: time,
    task: z.string(),
    task_id: optional(z.string()),
    model: z.string().min(1),
    dataset: optional(z.object({ sample_ids: optional(z.array(id)) })),
    config: optional(z.object({ epochs: optional(wholeNumber) })),
  }),
  plan: optional(
    z.object({ config: optional(z.object({ temperature: optional(z.number()), max_tokens: tokens })) }),
  ),
});

const sample = z.object({
  id,
  epoch: wholeNumber.min(1).default(1),
  scores: optional(z.record(z.string(), z.object({ value: z.unknown() }))),
  error: optional(
    z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]),
  ),
  limit: optional(z.union([z.string(), z.object({ type: z.string() }).transform(({ type }) => type)])),
  uuid: optional(z.string()),
  completed_at: time,
  invalidation: optional(z.object({ timestamp: time, reason: optional(z.string()) })),
  total_time: optional(z.number()),
  model_usage: optional(
    z.record(
      z.string(),
      z.object({
        input_tokens: tokens,
        output_tokens: tokens,
        input_tokens_cache_read: tokens,
        input_tokens_cache_write: tokens,
        reasoning_tokens: tokens,
        total_cost: optional(z.number()),
      }),
    ),
  ),
});

export type Sample = z.infer<typeof sample>;
export type Log = z.infer<typeof header> & { samples: Sample[] };

async function readArchive(file: InputFile): Promise<Log> {
  const zip = await openZip(file);
  const all = async <T>(name: string, schema: z.ZodType<T>): Promise<T[]> => {
    const member = `${file.path} (${name})`;
    return readJson(member, (await zip.read(name)).toString()).map((entry) => checked(member, entry, schema));
  };
  // The log of a run that was killed has start.json but no header.json.
  const start = ['header.json', '_journal/start.json'].find((name) => zip.names.includes(name));
  const [head] = start ? await all(start, header) : [];
  if (!head)
    throw faultIn(file.path, 'it is an archive, but not an Inspect log. Unpack it, and import its files.');
  const whole = zip.names.filter((name) => /^samples\/.*\.json$/.test(name));
  // Summaries are much smaller than the samples, but older summaries have no token counts. No summary says that its
  // sample was invalidated.
  if (zip.names.includes('summaries.json')) {
    const summaries = await all('summaries.json', sample);
    if (whole.length === 0 || (!head.invalidated && summaries.some(({ model_usage }) => model_usage)))
      return { ...head, samples: summaries };
  }
  zip.checkSize(whole);
  const samples: Sample[] = [];
  for (const name of whole) samples.push(...(await all(name, sample)));
  return { ...head, samples };
}

export const isInspectLog = ({ kind, entries }: InputFile): boolean =>
  kind === 'zip' || hasKeys(entries[0], 'eval', 'status', 'version');

export async function readInspectLog(file: InputFile): Promise<Log> {
  if (file.kind === 'zip') return readArchive(file);
  const whole = header.extend({ samples: optional(z.array(sample)).transform((samples) => samples ?? []) });
  return checked(file.path, onlyEntry(file.path, file.entries), whole);
}
