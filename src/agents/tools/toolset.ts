import type { Mode } from '../../core/records.js';
import { listDirectory } from './list-directory.js';
import { listFileFunctions } from './list-file-functions.js';
import { readFile } from './read-file.js';
import { readFunction } from './read-function.js';
import { replaceFunction } from './replace-function.js';
import { searchCode } from './search-code.js';
import { submitAttempt } from './submit-attempt.js';
import type { Tool } from './tool.js';

export const READING_TOOLS: Tool[] = [listDirectory, searchCode, readFile, listFileFunctions, readFunction];

export const SUBMIT_TOOLS: Record<Mode, Tool> = {
  remove: submitAttempt,
  targeted: submitAttempt,
  discovery: replaceFunction,
};
