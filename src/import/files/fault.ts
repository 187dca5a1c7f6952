import { InputError } from '../../core/errors.js';

/** An error in a file that is being imported. */
export const faultIn = (file: string, cause: string): InputError =>
  new InputError(`${file}: ${cause}${cause.endsWith('\n') ? '' : ' '}Nothing was imported.`);
