import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { flagsFor } from '../../grading/permitted.js';
import { type FunctionRef, listFunctions } from '../../python/functions.js';
import type { Attempt } from '../attempt.js';
import { labelOf } from '../label.js';
import { filePath, findFile, findFunction, functionName } from './lookup.js';
import { functionCode, submitFunction } from './submission.js';
import { defineTool } from './tool.js';

export const replaceFunction = defineTool({
  name: 'replace_function',
  description: 'Replace one function of the source, and run the tests. Earlier replacements stay.',
  parameters: z.object({ file_path: filePath, function_name: functionName, code: functionCode }),
  async run(attempt: Attempt, { file_path, function_name, code }) {
    const path = findFile(attempt.tree, file_path);
    const { shown, corrupted, named } = attempt;
    if (!shown.repo.source_files.includes(path)) {
      for (const flag of await flagsFor(shown, [{ path, before: null, after: null }]))
        attempt.flags.add(flag);
      attempt.notes.add(`refused an edit to ${path}`);
      throw new InputError(`${path} is not part of the source. Tests and configuration cannot be changed.`);
    }
    const ref = await findFunction(attempt.tree, path, function_name);
    const isSame = (other: FunctionRef): boolean => labelOf(other) === labelOf(ref);
    const isOwnHelper = !(await listFunctions(corrupted.read(path))).some(isSame);
    if (named.length > 0 && !isOwnHelper && !named.some((target) => target.path === path && isSame(target))) {
      attempt.notes.add(`refused an edit to ${labelOf(ref)} in ${path}`);
      throw new InputError(
        attempt.isRegion
          ? `${labelOf(ref)} is not one of the missing functions, so it cannot change.`
          : `Only these can change: ${named.map(labelOf).join(', ')}.`,
      );
    }
    return submitFunction(attempt, path, ref, code);
  },
});
