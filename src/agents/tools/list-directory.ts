import { z } from 'zod';
import { filesUnder, plainPath } from './lookup.js';
import { defineTool } from './tool.js';

export const listDirectory = defineTool({
  name: 'list_directory',
  description: 'List the files and folders in a folder. Folders end in a slash.',
  parameters: z.object({ path: z.string().default('.').describe("The folder, from the repository's root") }),
  run({ tree }, { path }) {
    const folder = plainPath(path);
    if (tree.has(folder)) return `${folder} is a file.`;
    const names = filesUnder(tree, path).map((file) =>
      file.slice(folder ? folder.length + 1 : 0).replace(/\/.*/, '/'),
    );
    return [...new Set(names)].join('\n');
  },
});
