/** Stands in for a statistic that the data cannot give. */
export interface Reason {
  reason: string;
}

export const isReason = <T extends object>(value: T | Reason): value is Reason =>
  'reason' in value && typeof value.reason === 'string';
