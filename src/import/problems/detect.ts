import { hasKeys } from '../files/fields.js';
import type { InputFile } from '../files/input-file.js';
import { isInstance } from '../tasks/instances.js';

export const holdsBreakpointProblems = ({ entries }: InputFile): boolean =>
  hasKeys(entries[0], 'repo', 'fpath');
export const holdsInstances = ({ entries }: InputFile): boolean => isInstance(entries[0]);
export const holdsProblems = (file: InputFile): boolean =>
  holdsBreakpointProblems(file) || holdsInstances(file);
