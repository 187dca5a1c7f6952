import type { ShownEntry } from '../../agents/episode.js';
import { InputError } from '../../core/errors.js';
import type { Connection } from '../../db/connection.js';
import { rowsOf, withIndex } from '../../db/read.js';
import { IMPORTED_ATTEMPT_ID } from '../../schema/ids.js';
import { readBlob } from '../../store/blobs.js';
import type { Workspace } from '../../store/workspace.js';
import { openStage, type StageOptions } from '../stage.js';

export interface TranscriptOptions extends StageOptions {
  /** An attempt's id, or a prefix of the id that matches only one attempt. */
  attempt: string;
}

interface AttemptSummary {
  attempt_id: string;
  agent: string;
  problem_id: string;
  /** Null for an imported attempt whose file gave none. */
  mode: string | null;
  sample: number;
  status: string;
  solved: boolean | null;
  score: number | null;
  stop_reason: string | null;
  cost: number | null;
  notes: string | null;
  safety_flags: string | null;
  refused_requests: string | null;
  error: string | null;
}

export interface Transcript extends AttemptSummary {
  /** If the attempt has not finished, these are the entries of its latest try. */
  entries: ShownEntry[];
  /** A unified diff against the corrupted tree. */
  patch: string | null;
}

const FIND = `
  SELECT DISTINCT ON (attempt_id) * EXCLUDE (run) FROM (
    SELECT run, attempt_id, spec AS agent, problem_id, mode, sample, status, solved, score,
      stop_reason, cost, notes, safety_flags, refused_requests, CASE WHEN status = 'error' THEN error END AS error, patch,
      coalesce(transcript, (SELECT arg_max(e.transcript, e."at") FROM stored.attempt_errors e WHERE e.attempt_id = x.attempt_id)) AS blob
    FROM stored.run_attempts x
    UNION ALL BY NAME
    SELECT run, ${IMPORTED_ATTEMPT_ID} AS attempt_id, agent, problem_id, mode, sample, status, solved, score,
      stop_reason, cost, error, transcript_blob AS blob
    FROM stored.current_results x
  ) WHERE starts_with(attempt_id, $start) ORDER BY attempt_id, run LIMIT 6`;

export async function transcriptIn(
  index: Connection,
  workspace: Workspace,
  attempt: string,
): Promise<Transcript> {
  const start = attempt.trim().toLowerCase();
  const found = await rowsOf<AttemptSummary & { patch: string | null; blob: string | null }>(index, FIND, {
    start,
  });
  const [only] = found;
  if (!only) {
    throw new InputError(
      `There is no attempt "${attempt}". List them with: breakpoint sql "SELECT run, attempt_id, solved FROM results"`,
    );
  }
  if (found.length > 1) {
    const ids = found.map(({ attempt_id }) => attempt_id).join(', ');
    throw new InputError(`Several attempts start with "${attempt}", such as ${ids}. Give more of the id.`);
  }
  const { blob, patch, ...outcome } = only;
  return {
    ...outcome,
    entries: blob ? JSON.parse(readBlob(workspace, blob).toString()) : [],
    patch: patch && readBlob(workspace, patch).toString(),
  };
}

export function transcript(options: TranscriptOptions): Promise<Transcript> {
  const { workspace } = openStage(options);
  return withIndex(workspace, (index) => transcriptIn(index, workspace, options.attempt));
}
