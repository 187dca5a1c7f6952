// Validates the records of an imported file.
import { z } from 'zod';
import { isObject } from '../../core/collections.js';
import { faultIn } from './fault.js';
import type { JsonRecord } from './json.js';

export const hasKeys = (entry: JsonRecord | undefined, ...keys: string[]): boolean =>
  isObject(entry?.value) && keys.every((key) => Object.hasOwn(entry.value as object, key));

export function checked<T>(file: string, { value, line }: JsonRecord, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message } = { path: [], message: '' }] = parsed.error.issues;
  const field = path.length ? `"${path.join('.').slice(0, 200)}"` : 'the record';
  throw faultIn(`${file}, line ${line}`, `${field} cannot be read (${message}). Correct it.`);
}

/** Returns the only record of a file, and throws if there is a second record. */
export function onlyEntry(file: string, entries: JsonRecord[]): JsonRecord {
  const [only, second] = entries as [JsonRecord, ...JsonRecord[]];
  if (second)
    throw faultIn(
      `${file}, line ${second.line}`,
      'a second report starts here. Put each report in its own file.',
    );
  return only;
}

/** Reads a missing field as null. */
export const optional = <T>(schema: z.ZodType<T>): z.ZodType<T | null> =>
  schema.nullish().transform((value) => value ?? null);

/** An ISO 8601 time, as milliseconds since 1970. One without a zone is read as UTC, so that every machine agrees. */
export const timestamp = z
  .string()
  .transform((text) => Date.parse(/(Z|[+-]\d\d:?\d\d)$/.test(text) ? text : `${text}Z`))
  .pipe(z.number('it is not a date and time'));

export const wholeNumber = z.int32().nonnegative();
