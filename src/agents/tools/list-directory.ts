import { z } from 'zod';
import { namesIn, plainPath } from './lookup.js';
import { defineTool } from './tool.js';

export const listDirectory = defineTool({
  name: 'list_directory',
  description: 'List the files and folders in a folder. Folders end in a slash.',
  parameters: z.object({ path: z.string().default('.').describe("The folder, from the repository's root") }),
  run: ({ tree }, { path }) =>
    tree.has(plainPath(path)) ? `${plainPath(path)} is a file.` : namesIn(tree, path),
});
