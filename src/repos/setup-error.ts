import { InputError } from '../core/errors.js';

export type SetupOutcome =
  | 'install_failed'
  | 'no_tests'
  | 'no_passing_tests'
  | 'wrong_import'
  | 'broken_collection'
  | 'timeout'
  | 'crashed';

/** Why a repository has no usable environment or baseline. */
export class SetupError extends InputError {
  override name = 'SetupError';

  constructor(
    readonly outcome: SetupOutcome,
    message: string,
  ) {
    super(message);
  }
}
