import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { filePath, findFile } from './lookup.js';
import { linesOf, numbered, readText } from './text-file.js';
import { defineTool } from './tool.js';

export const viewRange = defineTool({
  name: 'view_range',
  description: 'Show some lines of a file, with their numbers.',
  parameters: z.object({
    path: filePath,
    start_line: z.int().min(1).describe('From 1'),
    end_line: z.int().min(-1).describe('The last line to show, or -1 for the end'),
  }),
  run({ tree }, { path, start_line, end_line }) {
    const lines = linesOf(readText(tree, findFile(tree, path)));
    const shown = numbered(lines, start_line, end_line === -1 ? lines.length : end_line);
    if (!shown) throw new InputError(`That range holds no line. ${path} has ${lines.length}.`);
    return shown;
  },
});
