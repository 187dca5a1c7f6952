import { z } from 'zod';
import { namesIn, plainPath } from './lookup.js';
import { linesOf, numbered, readText } from './text-file.js';
import { defineTool } from './tool.js';

export const view = defineTool({
  name: 'view',
  description: 'Show a file with line numbers, or list a folder.',
  parameters: z.object({ path: z.string().default('.').describe("From the repository's root") }),
  run({ tree }, { path }) {
    const file = plainPath(path);
    if (!tree.has(file)) return namesIn(tree, path);
    const lines = linesOf(readText(tree, file));
    return numbered(lines, 1, lines.length) || `${file} is empty.`;
  },
});
