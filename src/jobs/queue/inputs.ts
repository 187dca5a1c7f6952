// The records that a job reads, and those that would save it from paying again. A worker gets no others.
import { contentId } from '../../core/ids.js';
import { answerIdOf, RECORD_SCHEMAS, type RecordKind } from '../../core/records.js';
import { gradeId } from '../../grading/answer.js';
import { repoCheckId } from '../../pytest/repo-checks.js';
import { hasRecord, readRecord } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { attemptId } from '../keys.js';
import type { JobSpec } from '../spec.js';
import { bugAttemptId } from '../write-bug.js';

export type Key = readonly [kind: RecordKind, id: string];

const CHECKS = RECORD_SCHEMAS.repo_check.shape.check_name.options;

/** Thousands of jobs name the same few records, and a repository's is large. */
export class Inputs {
  private readonly links = new Map<string, string>();

  constructor(private readonly workspace: Workspace) {}

  of(spec: JobSpec): Key[] {
    const repo = 'repo_id' in spec ? spec.repo_id : this.link('candidate', spec.problem_id, 'repo_id');
    if (spec.kind === 'analyze') return [['repo', repo]];
    const environment = this.link('repo', repo, 'environment_id');
    const keys: Key[] = [
      ['repo', repo],
      ['environment', environment],
      ['baseline', environment],
      ...CHECKS.map((name): Key => ['repo_check', repoCheckId(environment, name)]),
    ];
    if ('analysis_id' in spec) keys.push(['analysis', spec.analysis_id]);
    if ('trace_id' in spec)
      keys.push(['trace', spec.trace_id], ['analysis', this.link('trace', spec.trace_id, 'analysis_id')]);
    if (spec.kind === 'check_screening')
      keys.push(
        ['repo_check', contentId('repo_check', spec)],
        ...spec.screenings.map((id): Key => ['screening', id]),
      );
    if ('problem_id' in spec) keys.push(['candidate', spec.problem_id]);
    if ('parts' in spec) keys.push(...spec.parts.map((id): Key => ['candidate', id]));
    if (spec.kind === 'attempt') keys.push(['attempt', attemptId(spec)]);
    if (spec.kind === 'write_bug') keys.push(['bug_attempt', bugAttemptId(spec, environment)]);
    if (spec.kind === 'grade') {
      const answer = answerIdOf(readRecord(this.workspace, 'attempt', spec.attempt_id));
      keys.push(['attempt', spec.attempt_id], ['grade', gradeId(answer, spec.round - 1)]);
    }
    return keys.filter(([kind, id]) => hasRecord(this.workspace, kind, id));
  }

  private link(kind: RecordKind, id: string, field: string): string {
    const key = `${kind} ${id}`;
    if (!this.links.has(key))
      this.links.set(key, (readRecord(this.workspace, kind, id) as Record<string, unknown>)[field] as string);
    return this.links.get(key) as string;
  }
}
