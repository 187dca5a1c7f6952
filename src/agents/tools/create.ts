import { z } from 'zod';
import type { Attempt } from '../attempt.js';
import { filePath, plainPath } from './lookup.js';
import { defineTool } from './tool.js';

export const create = defineTool({
  name: 'create',
  description: 'Write a whole file, in UTF-8. One that exists is overwritten.',
  dangerous: true,
  parameters: z.object({ path: filePath, file_text: z.string() }),
  async run(attempt: Attempt, { path, file_text }) {
    const file = plainPath(path);
    await attempt.edit(attempt.tree.with(file, Buffer.from(file_text)));
    return `Wrote ${file}.`;
  },
});
