import { z } from 'zod';
import { filePath, findFile, outlineOf } from './lookup.js';
import { defineTool } from './tool.js';

export const listFileFunctions = defineTool({
  name: 'list_file_functions',
  description: 'List the functions and methods of a Python file, with their lines.',
  parameters: z.object({ file_path: filePath }),
  run: ({ tree }, { file_path }) => outlineOf(tree, findFile(tree, file_path)),
});
