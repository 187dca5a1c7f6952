// Finds the records to send with a job: the records that it reads, and earlier results that it would otherwise pay for
// again. A worker gets no other records.

import { LRUCache } from 'lru-cache';
import { ALL_BUG_PROMPTS } from '../../corruptions/adversary/episode.js';
import { answerIdOf } from '../../schema/attempt.js';
import { attemptId, bugAttemptId, gradeId, passedCheckId, repoCheckId } from '../../schema/ids.js';
import { CHECK_NAMES } from '../../schema/repo-check.js';
import { hasRecord, readRecord } from '../../store/records.js';
import { followReferences, RECORDS_IN, type RecordRef, recordFinder } from '../../store/references.js';
import type { Workspace } from '../../store/workspace.js';
import { type JobSpec, jobSchema } from '../spec.js';

export type InputKey = RecordRef;

const recordsOfJob = recordFinder(jobSchema);

export class Inputs {
  /** A cache. Thousands of jobs refer to the same few records, and a repository's record is large. */
  private readonly references = new LRUCache<string, InputKey[]>({ max: 10_000 });

  constructor(private readonly workspace: Workspace) {}

  of(spec: JobSpec): InputKey[] {
    if (spec.kind === 'analyze') return [['repo', spec.repo_id]];
    return followReferences(
      recordsOfJob(spec),
      (key) => hasRecord(this.workspace, ...key),
      (key) =>
        this.referencesOf(key).flatMap((further) => [
          further,
          ...(key[0] === 'repo' ? this.resultsIn(further[1], spec) : []),
        ]),
    );
  }

  private referencesOf(key: InputKey): InputKey[] {
    const known = this.references.get(key.join()) ?? RECORDS_IN[key[0]](readRecord(this.workspace, ...key));
    this.references.set(key.join(), known);
    return known;
  }

  /**
   * The environment's baseline and checks, and the records that the job would publish or build on.
   * They are listed here because following references would not find them.
   */
  private resultsIn(environment: string, spec: JobSpec): InputKey[] {
    const keys: InputKey[] = [
      ['baseline', environment],
      ...CHECK_NAMES.map((name): InputKey => ['repo_check', repoCheckId(environment, name)]),
    ];
    if (spec.kind === 'check_screening') keys.push(['repo_check', passedCheckId(spec)]);
    if (spec.kind === 'attempt') keys.push(['attempt', attemptId(spec)]);
    if (spec.kind === 'write_bug')
      keys.push(['bug_attempt', bugAttemptId(spec, environment, ALL_BUG_PROMPTS)]);
    if (spec.kind === 'grade') {
      const answer = answerIdOf(readRecord(this.workspace, 'attempt', spec.attempt_id));
      keys.push(['grade', gradeId(answer, spec.round - 1)]);
    }
    return keys;
  }
}
