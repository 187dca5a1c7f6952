import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import type { Attempt } from '../attempt.js';
import { filePath, findFile, findFunction, functionName } from './lookup.js';
import { checkWritable, describeSaved } from './saving.js';
import { functionCode, withFunction } from './submission.js';
import { defineTool } from './tool.js';

export const saveFunctions = defineTool({
  name: 'save_functions',
  description: 'Replace several functions, in one file or more. No test is run.',
  parameters: z.object({
    functions: z
      .array(z.object({ file_path: filePath, function_name: functionName, code: functionCode }))
      .min(1),
  }),
  async run(attempt: Attempt, { functions }) {
    const saved = new Set<string>();
    const remarks: string[] = [];
    // One wrong function does not cost the others, which would be expensive to write again.
    for (const { file_path, function_name, code } of functions) {
      try {
        const path = findFile(attempt.tree, file_path);
        await checkWritable(attempt, path);
        const ref = await findFunction(attempt.tree, path, function_name);
        const { content, note } = await withFunction(attempt, path, ref, code);
        attempt.tree = attempt.tree.with(path, content);
        saved.add(path);
        remarks.push(...note);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        remarks.push(`${function_name} was not saved: ${error.message}`);
      }
    }
    if (saved.size === 0) throw new InputError(remarks.join('\n\n'));
    return [...remarks, await describeSaved(attempt, [...saved])].join('\n\n');
  },
});
