import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import type { Attempt } from '../attempt.js';
import { filePath, findFile } from './lookup.js';
import { readText, splice, withLf } from './text-file.js';
import { defineTool } from './tool.js';

export const strReplace = defineTool({
  name: 'str_replace',
  description: 'Replace a text that occurs exactly once in a file.',
  parameters: z.object({
    path: filePath,
    old_str: z
      .string()
      .min(1)
      .describe('The text as it stands, with its whitespace and without line numbers'),
    new_str: z.string(),
  }),
  run(attempt: Attempt, { path, old_str, new_str }) {
    const file = findFile(attempt.tree, path);
    const [text, old] = [readText(attempt.tree, file), withLf(old_str)];
    const start = text.indexOf(old);
    if (start < 0) throw new InputError(`${file} does not hold that text. Its whitespace must match too.`);
    if (text.includes(old, start + 1))
      throw new InputError(`${file} holds that text more than once. Give more of what is around it.`);
    return splice(attempt, file, start, start + old.length, withLf(new_str));
  },
});
