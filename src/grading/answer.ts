// An answer is all that an agent changed. Each version of the grader finds in it the part that it grades.
import { contentId } from '../core/ids.js';
import type { Stored } from '../core/records.js';

/** Raise it with each change that can alter a verdict. Records without a version are from grader 1. */
export const GRADER_VERSION = 2;

type RunKey = Pick<Stored<'test_run'>, 'patch_id' | 'tests' | 'round' | 'vote'> & { grader_version: number };

export const testRunId = ({ patch_id, tests, round, vote, grader_version }: RunKey): string =>
  contentId('test_run', { patch_id, tests, round, vote, ...(grader_version > 1 && { grader_version }) });

export const gradeId = (answerId: string, round: number, version = GRADER_VERSION): string =>
  contentId('grade', { patch: answerId, round, ...(version > 1 && { version }) });
