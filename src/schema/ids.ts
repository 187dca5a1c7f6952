// The ids of everything that is stored. Each id is a hash of only the fields that are listed here, so a new option
// cannot change an old id. An undefined field is left out of the hash. Never list a time or an absolute path.
import type { Words } from '../core/collections.js';
import { shortHash } from '../core/hash.js';
import type { AgentConfig, CommandSettings, ModelConfig, Rules } from './agent.js';
import type { FileEdit, Target } from './fields.js';
import type { EnvironmentSettings } from './repo.js';
import type { CheckName } from './repo-check.js';
import { ANALYSIS_VERSION, GRADER_VERSION } from './versions.js';

type Having<Names> = Record<Words<Names> & string, unknown>;

const fieldsOf = <Names extends string>(value: Partial<Having<NoInfer<Names>>>, names: Names): object =>
  Object.fromEntries(names.split(' ').map((name) => [name, (value as Record<string, unknown>)[name]]));

/** Like `fieldsOf`, but it does not compile unless every field is listed, so that no setting is left out by mistake. */
const settingsOf = <T extends object, Names extends string>(
  value: T & Record<Exclude<keyof T, Words<NoInfer<Names>>>, never>,
  names: Names,
): object => fieldsOf<string>(value, names);

const idFrom =
  <Names extends string>(kind: string, names: Names) =>
  (value: Having<Names>): string =>
    shortHash(kind, fieldsOf(value, names));

const MODEL = 'spec api temperature max_tokens thinking_budget reasoning_effort base_url';
const TARGET = 'function_id path qualname ordinal';

const commandKey = (command: CommandSettings): object =>
  settingsOf(command, 'network hosts time_limit variables mounts');
const agentKey = (agent: AgentConfig): object => ({
  ...settingsOf(agent, `${MODEL} max_iterations test_budget tool_set harness version instructions command`),
  command: agent.command && commandKey(agent.command),
});
const editKeys = (edits: Having<'path content'>[]): object[] =>
  edits.map((edit) => fieldsOf(edit, 'path content'));

/**
 * The id stays the same when the body is edited. `ordinal` counts the earlier definitions of the same qualified name in
 * the file.
 */
export const functionId = (repo: string, path: string, qualname: string, ordinal: number): string =>
  shortHash('function', [repo, path, qualname, ordinal]);

export const sourceId = idFrom('source', 'name snapshot code_paths import_roots source_files');

/** A baseline has the same id as its environment. */
export function environmentId(source: string, settings: EnvironmentSettings): string {
  const names = 'python install test_command baseline_runs test_timeout memory_mb include variables';
  return shortHash('environment', { source, settings: settingsOf(settings, names) });
}

export const repoId = (environmentId: string, revision: number): string =>
  shortHash('repo', { environmentId, revision });

export const analysisId = (repo: { source_id: string }): string =>
  shortHash('analysis', { source: repo.source_id, version: ANALYSIS_VERSION });

export const traceId = (repo: { environment_id: string }, analysis: string): string =>
  shortHash('trace', { environment: repo.environment_id, analysis });

export const repoCheckId = (environment: string, name: CheckName): string =>
  shortHash('repo_check', { environment, name });

/**
 * The id of a fast-path check that passed. A check that failed uses `repoCheckId`, because a failure applies to the
 * whole environment.
 */
export const passedCheckId = idFrom('repo_check', 'kind repo_id trace_id screenings');

export function screeningId(job: Having<'kind repo_id trace_id'> & { targets: Target[] }): string {
  const targets = job.targets.map((target) => fieldsOf(target, `${TARGET} start_line`));
  return shortHash('screening', { ...fieldsOf(job, 'kind repo_id trace_id is_fresh'), targets });
}

export const mutantScreeningId = idFrom(
  'mutant_screening',
  'environment_id function_id keys maxFailing is_fast ungraded',
);

export const testStrengthId = idFrom('test_strength', 'problem_id is_fast');

type BugRequest = { target: Target; model: ModelConfig; budgets: object; least: object; seed: number };

/** `prompts` is every text that the model can be sent. */
export const bugAttemptId = (request: BugRequest, environment: string, prompts: unknown): string =>
  shortHash('bug_attempt', {
    environment,
    target: fieldsOf(request.target, TARGET),
    model: settingsOf(request.model, MODEL),
    budgets: fieldsOf(request.budgets, 'max_iterations test_budget'),
    least: fieldsOf(request.least, 'failing testFunctions'),
    seed: request.seed,
    HARNESS: prompts,
  });

type Edited = { edits: FileEdit[] };
type ProblemKey = Having<'environment method relation'> & Edited & { targets: Target[]; bugs: object[] };

export const problemId = (problem: ProblemKey): string =>
  shortHash('problem', {
    ...fieldsOf(problem, 'environment method relation'),
    targets: problem.targets.map((target) => fieldsOf(target, TARGET)),
    edits: editKeys(problem.edits),
    bugs: problem.bugs.map((bug) => fieldsOf(bug, 'mutator invariant bug_name')),
  });

/** The id of the problem `base` after some of its tests are held out. Problems of early releases have no `unfair`. */
export const splitProblemId = (
  base: string,
  shownTests: Having<'path content'>[],
  unfair?: Having<'position is_graded'>[],
): string =>
  shortHash('problem', {
    base,
    shown_tests: editKeys(shownTests),
    unfair: unfair?.map((test) => fieldsOf(test, 'position is_graded')),
  });

export const setId = (name: string): string => shortHash('set', name);

/** Distinguishes two runs that would have the same name but have different settings. */
export function runSettingsId(run: Having<'set_name mode'> & { agent: AgentConfig; rules: Rules }): string {
  const rules = settingsOf(run.rules, 'expected_tools forbidden_tools tool_order');
  return shortHash('settings', { set: run.set_name, mode: run.mode, ...agentKey(run.agent), ...rules });
}

export const attemptId = (key: Having<'problem_id mode sample'> & { agent: AgentConfig }): string =>
  shortHash('attempt', {
    ...fieldsOf(key, 'problem_id mode sample prompts replayed'),
    agent: agentKey(key.agent),
  });

/** An imported attempt has no record of its own, so the view `results` makes its id. */
export const IMPORTED_ATTEMPT_ID =
  'left(sha256(concat_ws(chr(10), x.run, x.problem_id, x.mode, x.sample)), 20)';

export const humanStepId = (attempt: string, step: number): string =>
  shortHash('human_step', { attempt, step });

/** An answer is everything that an agent changed. Each version of the grader takes from it the patch that it grades. */
export const answerId = (answer: Having<'problem removed is_named'> & Edited): string =>
  shortHash('answer', { ...fieldsOf(answer, 'problem removed is_named'), edits: editKeys(answer.edits) });

export const patchId = ({ problem, edits }: { problem: { id: string } } & Edited): string =>
  shortHash('patch', { problem: problem.id, edits: editKeys(edits) });

export function testRunId(run: Having<'patch_id tests round vote'> & { grader_version: number }): string {
  const grader_version = run.grader_version > 1 ? run.grader_version : undefined;
  return shortHash('test_run', { ...fieldsOf(run, 'patch_id tests round vote'), grader_version });
}

export const gradeId = (answer: string, round: number, version = GRADER_VERSION): string =>
  shortHash('grade', { patch: answer, round, version: version > 1 ? version : undefined });

type ListedKind =
  'setup_failure' | 'attempt_error' | 'bug_attempt' | 'dataset' | 'run' | 'calibration' | 'estimate';

/**
 * The id of a record that is found only by listing, such as a failure, a revision or a part of a run. No code computes
 * such an id again to look the record up, so the ids only have to differ when the contents differ.
 */
export const listedRecordId = (kind: ListedKind | `${string}_import`, content: object): string =>
  shortHash(kind, content);
