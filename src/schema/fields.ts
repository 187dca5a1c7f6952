// Fields that several kinds of record share.
import { z } from 'zod';
import { type Referent, referring } from './references.js';

export const idSchema = z.string().regex(/^[0-9a-f]{20}$/);
export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);
export const nullableText = z.string().nullable();
export const count = z.int().nonnegative();
/** A count whose column is a BIGINT. */
export const largeCount = count.meta({ sqlType: 'BIGINT' });

/** The id of another record. */
export const idOf = (kind: Referent): typeof idSchema => referring(idSchema, { refersTo: kind });
/** The hash of a blob. */
export const blob = referring(hashSchema, { refersTo: 'blob' });
/** The hash of a blob that holds JSON. That JSON may refer to other blobs and records. */
export const jsonBlob = (holds: z.ZodType): typeof blob => referring(hashSchema, { refersTo: 'blob', holds });
/** Parquet blobs, by the name of the stored table that takes their rows. */
export const bulkRows = z.record(z.string(), blob);
export const setName = referring(z.string(), { refersTo: 'set name' }).describe("The set's name");

export const runName = referring(z.string(), { refersTo: 'run name' });

export const functionField = idSchema.describe('The function');
/** `landlock-offline` is Landlock with no network access, not even to loopback. */
export const sandbox = z.enum(['bubblewrap', 'landlock', 'landlock-offline', 'none']);
/** A test is named by its position in its baseline's list. */
export const testPositions = z.array(count);
export const runOutcome = z.enum(['completed', 'broken_collection', 'timeout', 'crashed']);
/** The fast path may also find that an edit needs no run. */
export const editOutcome = z.enum([...runOutcome.options, 'not_covered', 'unchanged', 'invalid']);

/** A file's new content. */
export const fileEditSchema = z.object({ path: z.string(), content: blob });
export const targetSchema = z.object({
  function_id: functionField,
  path: z.string().describe("The file, from the repository's root"),
  qualname: z.string().describe("The function's name"),
  ordinal: count,
});
export const failureSchema = z.object({ test: z.string(), message: z.string() });

export type Sandbox = z.infer<typeof sandbox>;
export type RunOutcome = z.infer<typeof runOutcome>;
export type EditOutcome = z.infer<typeof editOutcome>;
export type FileEdit = z.infer<typeof fileEditSchema>;
export type Target = z.infer<typeof targetSchema>;
export type Failure = z.infer<typeof failureSchema>;
