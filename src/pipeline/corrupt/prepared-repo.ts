// One repository, made ready to have its functions corrupted.

import type { Executor } from '../../jobs/executor.js';
import type { Target } from '../../schema/fields.js';
import { targetSchema } from '../../schema/fields.js';
import type { Member } from '../../schema/set.js';
import type { Repo } from '../../schema/subjects.js';
import { readRecord } from '../../store/records.js';
import { ensureBaseline, ensureTrace, listTargets, type ScreenedFunction } from '../screen/screening.js';
import type { Stage } from '../stage.js';

export interface PreparedRepo {
  stage: Stage;
  executor: Executor;
  repo: Repo;
  analysis: string;
  /** The fields that every job for this repository includes. */
  ids: { repo_id: string; trace_id: string };
  /** All its functions by id, with what is known of their removal. */
  functions: Map<string, ScreenedFunction>;
}

export async function prepareRepo(
  stage: Stage,
  executor: Executor,
  { repo_id, analysis_id: analysis }: Pick<Member, 'repo_id' | 'analysis_id'>,
): Promise<PreparedRepo> {
  const repo = readRecord(stage.workspace, 'repo', repo_id);
  const listed = await listTargets(stage, repo, analysis);
  await ensureBaseline(stage, executor, repo);
  const trace = await ensureTrace(stage, executor, repo, analysis);
  const functions = new Map(listed.map((row) => [row.function_id, row]));
  return { stage, executor, repo, analysis, ids: { repo_id, trace_id: trace.id }, functions };
}

export const targetOf = ({ functions }: PreparedRepo, id: string): Target =>
  targetSchema.parse(functions.get(id));
