import type { Threshold } from '../../../corruptions/shortlist.js';
import type { Target } from '../../../schema/fields.js';
import type { EditedTarget } from '../candidates.js';
import type { PreparedRepo } from '../prepared-repo.js';

/** A way to break functions. */
export interface Method {
  /** Each try costs money, so none is made on the chance that it will be needed. */
  isPaid: boolean;
  /** What else decides its problems. */
  settings?: Record<string, string | number | null>;
  /** What it adds to the command's result. */
  report?(): { cost: number | null; last_error: string | null };
  /** An edit for each target. Each should fail at least `least` tests when it is made alone. */
  edit(repo: PreparedRepo, targets: Target[], least: Threshold): Promise<EditedTarget>[];
}
