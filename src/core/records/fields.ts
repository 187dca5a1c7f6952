// Fields that several kinds of record share.
import { z } from 'zod';

export const idSchema = z.string().regex(/^[0-9a-f]{20}$/);
export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/);
export const count = z.int().nonnegative();
/** `landlock-offline` is Landlock with the network shut, loopback included. */
export const sandbox = z.enum(['bubblewrap', 'landlock', 'landlock-offline', 'none']);
export const testPositions = z.array(count);
export const runOutcome = z.enum(['completed', 'broken_collection', 'timeout', 'crashed']);

/** A file's new content. */
export const fileEditSchema = z.object({ path: z.string(), content: hashSchema });
export const targetSchema = z.object({
  function_id: idSchema,
  path: z.string(),
  qualname: z.string(),
  ordinal: count,
});
export const failureSchema = z.object({ test: z.string(), message: z.string() });

export type Sandbox = z.infer<typeof sandbox>;
export type RunOutcome = z.infer<typeof runOutcome>;
export type FileEdit = z.infer<typeof fileEditSchema>;
export type Target = z.infer<typeof targetSchema>;
export type Failure = z.infer<typeof failureSchema>;
