import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { isEditable } from '../../grading/grade.js';
import { filePath, findFile, findFunction, functionName } from './lookup.js';
import { functionCode, submitFunction } from './submission.js';
import { defineTool } from './tool.js';

export const replaceFunction = defineTool({
  name: 'replace_function',
  description: 'Replace one function of the source, and run the tests. Earlier replacements stay.',
  parameters: z.object({ file_path: filePath, function_name: functionName, code: functionCode }),
  async run(attempt, { file_path, function_name, code }) {
    const path = findFile(attempt.tree, file_path);
    if (!isEditable(attempt.suite.repo, path)) {
      attempt.notes.push(`refused an edit to ${path}`);
      throw new InputError(`${path} is not part of the source. Tests and configuration cannot be changed.`);
    }
    return submitFunction(attempt, path, await findFunction(attempt.tree, path, function_name), code);
  },
});
