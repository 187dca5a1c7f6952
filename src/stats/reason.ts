import { InputError } from '../core/errors.js';

/** Returned in place of a statistic that cannot be computed from the data. */
export interface Reason {
  reason: string;
}

export const isReason = <T extends object>(value: T | Reason): value is Reason =>
  'reason' in value && typeof value.reason === 'string';

/** For `catch`. An analysis that refuses its input gives a reason, and any other error stays an error. */
export function asReason(error: unknown): Reason {
  if (error instanceof InputError) return { reason: error.message.replace(/\.$/, '') };
  throw error;
}
