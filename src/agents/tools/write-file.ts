import { z } from 'zod';
import { unfenced } from '../../core/markdown.js';
import type { Attempt } from '../attempt.js';
import { filePath, plainPath } from './lookup.js';
import { checkWritable, describeSaved } from './saving.js';
import { readText, splice, withLf } from './text-file.js';
import { defineTool } from './tool.js';

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Save a whole Python file of the source, or a new one. No test is run.',
  parameters: z.object({ file_path: filePath, content: z.string().describe('The whole text of the file') }),
  async run(attempt: Attempt, { file_path, content }) {
    const path = plainPath(file_path);
    await checkWritable(attempt, path);
    // A docstring may hold a fenced example, so only a fence around the whole text is taken off.
    const text = withLf(content.trimStart().startsWith('```') ? unfenced(content) : content);
    if (attempt.tree.has(path)) await splice(attempt, path, 0, readText(attempt.tree, path).length, text);
    else await attempt.edit(attempt.tree.with(path, Buffer.from(text)));
    return describeSaved(attempt, [path]);
  },
});
