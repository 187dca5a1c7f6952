import { InputError } from '../../../core/errors.js';
import type { Method } from './method.js';

export function reverting(): Method {
  throw new InputError('--method revert is not available yet.');
}
