/** Returned in place of a statistic that cannot be computed from the data. */
export interface Reason {
  reason: string;
}

export const isReason = <T extends object>(value: T | Reason): value is Reason =>
  'reason' in value && typeof value.reason === 'string';
