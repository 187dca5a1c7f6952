import { z } from 'zod';
import { filePath, findFile, outlineOf, textOf } from './lookup.js';
import { defineTool, MAX_RESULT_LENGTH } from './tool.js';

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a file. A Python file that is too large comes back as the list of its functions.',
  parameters: z.object({ file_path: filePath }),
  async run({ tree }, { file_path }) {
    const path = findFile(tree, file_path);
    const text = textOf(tree, path) ?? `${path} is not text.`;
    if (text.length <= MAX_RESULT_LENGTH || !path.endsWith('.py')) return text || `${path} is empty.`;
    return `${path} is too large to show. Use read_function on one of these:\n${await outlineOf(tree, path)}`;
  },
});
