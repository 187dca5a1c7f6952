// The reasons why a candidate can be rejected as a problem.
import type { Route } from '../pytest/routes.js';
import { TEMPORARY_REJECTIONS } from '../schema/dataset.js';
import type { EditOutcome } from '../schema/fields.js';

export type Rejection =
  | Exclude<EditOutcome, 'completed' | 'broken_collection'>
  | 'too_few_failing'
  | 'no_mutants'
  | 'no_partners'
  | 'no_previous_version'
  | 'needs_removed_code'
  | 'repo_too_small'
  | 'wrong_size'
  | 'overlaps'
  | 'duplicate'
  | 'one_test_function'
  | 'no_shown_failure'
  | 'cannot_hide'
  | 'readable_copy'
  | 'changed_signature'
  | 'added_comments'
  | 'no_submission'
  | 'model_error'
  | 'repo_failed';

export const isTemporary = (rejection: string | null): boolean =>
  TEMPORARY_REJECTIONS.includes(rejection ?? '');

/**
 * A run that did not finish is rejected. Its failing tests are unknown, and every attempt could run until the time
 * limit.
 */
export function rejectionOf(
  outcome: EditOutcome,
  failing: number,
  minFailing: number,
): Rejection | undefined {
  if (outcome !== 'completed' && outcome !== 'broken_collection') return outcome;
  return failing < minFailing ? 'too_few_failing' : undefined;
}

/**
 * A change to a function can fail only the tests that run the function. If there are too few, we do not try any change.
 */
export function beyondReach(route: Route, minFailing: number): 'not_covered' | 'too_few_failing' | undefined {
  if (route.name === 'none') return 'not_covered';
  return route.name === 'swap' && route.tests.length < minFailing ? 'too_few_failing' : undefined;
}
