import { InputError } from '../../core/errors.js';

/** What is wrong with a file that was to be imported. */
export const faultIn = (file: string, cause: string): InputError =>
  new InputError(`${file}: ${cause} Nothing was imported.`);
