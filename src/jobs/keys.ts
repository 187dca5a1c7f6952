// The ids under which jobs publish, so that a stage can tell what is done without loading a job's code.
import { ANALYSIS_VERSION } from '../analysis/version.js';
import { contentId } from '../core/ids.js';
import type { Repo } from '../core/records.js';
import type { SpecOf } from './spec.js';

export const analysisId = (repo: Repo): string =>
  contentId('analysis', { source: repo.source_id, version: ANALYSIS_VERSION });

export const traceId = (repo: Repo, analysis: string): string =>
  contentId('trace', { environment: repo.environment_id, analysis });

export function attemptId({
  problem_id,
  agent,
  mode,
  sample,
  prompts,
}: Pick<SpecOf<'attempt'>, 'problem_id' | 'agent' | 'mode' | 'sample' | 'prompts'>): string {
  return contentId('attempt', { problem_id, agent, mode, sample, ...(prompts && { prompts }) });
}
