import { z } from 'zod';
import { readFunction as sourceOf } from '../../python/functions.js';
import { filePath, findFile, findFunction, functionName } from './lookup.js';
import { defineTool } from './tool.js';

export const readFunction = defineTool({
  name: 'read_function',
  description: 'Read one function or method, with its decorators.',
  parameters: z.object({ file_path: filePath, function_name: functionName }),
  async run({ tree }, { file_path, function_name }) {
    const path = findFile(tree, file_path);
    return sourceOf(tree.read(path), await findFunction(tree, path, function_name));
  },
});
