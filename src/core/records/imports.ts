// Problems from other tools.
import { z } from 'zod';
import { count, hashSchema, idSchema } from './fields.js';

/** Rises each time that a set's file is imported with another outcome. The highest is current. */
const revised = { set_name: z.string(), revision: count };

/** Tasks that are analysed, and never run. */
const taskImport = z.object({ ...revised, tables: z.record(z.string(), hashSchema) });

/** What became of each problem of one of Breakpoint's files. */
const breakpointImport = z.object({
  ...revised,
  problems: z.array(
    z.object({
      line: count,
      repo: z.string(),
      /** The last part of its `repo.path`, by which Breakpoint's results name it. */
      repo_folder: z.string().nullable(),
      fpath: z.string(),
      function_name: z.string(),
      /** Its id in the workspace that exported it, where that was one of ours. */
      exported_id: z.string().nullable(),
      problem_id: idSchema.nullable(),
      rejection: z.string().nullable(),
      /** The file's metrics, and its count of failing tests. */
      theirs: z.record(z.string(), z.number().nullable()),
    }),
  ),
});

export const IMPORT_RECORDS = { task_import: taskImport, breakpoint_import: breakpointImport };
