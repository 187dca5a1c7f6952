import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import type { Attempt } from '../attempt.js';
import { filePath, findFile } from './lookup.js';
import { linesOf, readText, splice, withLf } from './text-file.js';
import { defineTool } from './tool.js';

export const insert = defineTool({
  name: 'insert',
  description: 'Insert lines into a file.',
  parameters: z.object({
    path: filePath,
    insert_line: z.int().min(0).describe('The line after which they go, or 0 for the start'),
    new_str: z.string().min(1),
  }),
  run(attempt: Attempt, { path, insert_line, new_str }) {
    const file = findFile(attempt.tree, path);
    const text = readText(attempt.tree, file);
    const lines = linesOf(text);
    if (insert_line > lines.length) throw new InputError(`${file} has only ${lines.length} lines.`);
    const end = lines.slice(0, insert_line).reduce((length, line) => length + line.length + 1, 0);
    // The last line of the file may not end with a line break.
    const written = `${end > text.length ? '\n' : ''}${withLf(new_str).replace(/\n?$/, '\n')}`;
    const at = Math.min(end, text.length);
    return splice(attempt, file, at, at, written);
  },
});
