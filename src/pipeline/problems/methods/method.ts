import type { Threshold } from '../../../corruptions/shortlist.js';
import type { Made, Workshop } from '../workshop.js';

/** A way to corrupt one function. */
export interface Method {
  /** Each try costs money, so none is made on the chance that it will be needed. */
  isPaid: boolean;
  /** What else decides its problems. */
  settings?: Record<string, string | number | null>;
  /** What it adds to the command's result. */
  report?(): { cost: number | null; last_error: string | null };
  /** One result for each function. `onDone` is called as each is settled. */
  corrupt(shop: Workshop, ids: string[], least: Threshold, onDone: () => void): Promise<Made[]>;
}
