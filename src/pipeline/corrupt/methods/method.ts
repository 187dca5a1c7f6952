import type { Threshold } from '../../../corruptions/shortlist.js';
import type { Target } from '../../../schema/fields.js';
import type { EditedTarget } from '../candidates.js';
import type { PreparedRepo } from '../prepared-repo.js';

/** A way to break functions. */
export interface Method {
  /** True if each try costs money. Such a method tries a function only when the function is certainly needed. */
  isPaid: boolean;
  /** Other settings that affect which problems the method makes. */
  settings?: Record<string, string | number | null>;
  /** Extra fields for the command's result. */
  report?(): { cost: number | null; last_error: string | null };
  /** An edit for each target. Each should fail at least `least` tests when it is made alone. */
  edit(repo: PreparedRepo, targets: Target[], least: Threshold): Promise<EditedTarget>[];
}
