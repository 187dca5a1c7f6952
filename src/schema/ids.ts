// Every id of something that is stored. Each is a hash of the fields that are listed here and of no others, so a new
// option cannot change an old id. A field that is undefined does not count. Never list a time or an absolute path.

import { pick } from '../core/collections.js';
import { shortHash } from '../core/hash.js';
import type { AgentConfig, CommandSettings, ModelConfig, Rules } from './agent.js';
import type { FileEdit, Target } from './fields.js';
import type { EnvironmentSettings } from './repo.js';
import type { CheckName } from './repo-check.js';
import { ANALYSIS_VERSION, GRADER_VERSION } from './versions.js';

/** The list must say yes or no to every field, so that whoever adds a field decides whether it changes the id. */
const listed =
  <T>(counts: Record<keyof T, boolean>) =>
  (value: T): object =>
    pick(value, ...(Object.keys(counts) as (keyof T)[]).filter((name) => counts[name]));

type Having<Name extends string> = Record<Name, unknown>;

const idFrom =
  <Name extends string>(kind: string, ...names: Name[]) =>
  (value: Having<Name>): string =>
    shortHash(kind, pick(value, ...names));

const MODEL_FIELDS = {
  spec: true,
  api: true,
  temperature: true,
  max_tokens: true,
  thinking_budget: true,
  reasoning_effort: true,
  base_url: true,
};
const modelKey = listed<ModelConfig>(MODEL_FIELDS);
const commandKey = listed<CommandSettings>({
  network: true,
  hosts: true,
  time_limit: true,
  variables: true,
  mounts: true,
});
const agentFields = listed<AgentConfig>({
  ...MODEL_FIELDS,
  max_iterations: true,
  test_budget: true,
  tool_set: true,
  command: true,
  harness: true,
  version: true,
});
const agentKey = (agent: AgentConfig): object => ({
  ...agentFields(agent),
  command: agent.command && commandKey(agent.command),
});
const rulesKey = listed<Rules>({ expected_tools: true, forbidden_tools: true, tool_order: true });
const settingsKey = listed<EnvironmentSettings>({
  python: true,
  install: true,
  test_command: true,
  baseline_runs: true,
  test_timeout: true,
  memory_mb: true,
  include: true,
  variables: true,
});
const targetKey = listed<Target>({ function_id: true, path: true, qualname: true, ordinal: true });
const editKeys = (edits: Having<'path' | 'content'>[]): object[] =>
  edits.map((edit) => pick(edit, 'path', 'content'));

/** It survives edits to the body. `ordinal` counts the earlier definitions of the same qualified name in the file. */
export const functionId = (repo: string, path: string, qualname: string, ordinal: number): string =>
  shortHash('function', [repo, path, qualname, ordinal]);

export const sourceId = idFrom('source', 'name', 'snapshot', 'code_paths', 'import_roots', 'source_files');

/** A baseline has its environment's id. */
export const environmentId = (source: string, settings: EnvironmentSettings): string =>
  shortHash('environment', { source, settings: settingsKey(settings) });

export const repoId = (environmentId: string, revision: number): string =>
  shortHash('repo', { environmentId, revision });

export const analysisId = (repo: { source_id: string }): string =>
  shortHash('analysis', { source: repo.source_id, version: ANALYSIS_VERSION });

export const traceId = (repo: { environment_id: string }, analysis: string): string =>
  shortHash('trace', { environment: repo.environment_id, analysis });

export const repoCheckId = (environment: string, name: CheckName): string =>
  shortHash('repo_check', { environment, name });

/** A check of the fast path that passed. One that failed has the id above, because it holds for the whole environment. */
export const passedCheckId = idFrom('repo_check', 'kind', 'repo_id', 'trace_id', 'screenings');

export const screeningId = (
  job: Having<'kind' | 'repo_id' | 'trace_id'> & {
    targets: (Target & Having<'start_line'>)[];
    is_fresh?: unknown;
  },
): string =>
  shortHash('screening', {
    ...pick(job, 'kind', 'repo_id', 'trace_id', 'is_fresh'),
    targets: job.targets.map((target) => ({ ...targetKey(target), start_line: target.start_line })),
  });

export const mutantScreeningId = idFrom(
  'mutant_screening',
  'environment_id',
  'function_id',
  'keys',
  'maxFailing',
  'is_fast',
);

export interface BugRequest {
  target: Target;
  model: ModelConfig;
  budgets: Having<'max_iterations' | 'test_budget'>;
  least: Having<'failing' | 'testFunctions'>;
  seed: number;
}

/** `prompts` is all that the model can be sent. */
export const bugAttemptId = (
  { target, model, budgets, least, seed }: BugRequest,
  environment: string,
  prompts: unknown,
): string =>
  shortHash('bug_attempt', {
    environment,
    target: targetKey(target),
    model: modelKey(model),
    budgets: pick(budgets, 'max_iterations', 'test_budget'),
    least: pick(least, 'failing', 'testFunctions'),
    seed,
    HARNESS: prompts,
  });

interface Corruption extends Having<'environment' | 'method' | 'relation'> {
  targets: Target[];
  edits: FileEdit[];
  bugs: Having<'mutator' | 'invariant' | 'bug_name'>[];
}

export const problemId = (problem: Corruption): string =>
  shortHash('problem', {
    ...pick(problem, 'environment', 'method', 'relation'),
    targets: problem.targets.map(targetKey),
    edits: editKeys(problem.edits),
    bugs: problem.bugs.map((bug) => pick(bug, 'mutator', 'invariant', 'bug_name')),
  });

/** The problem `base`, with some of its tests held out. */
export const splitProblemId = (base: string, shownTests: Having<'path' | 'content'>[]): string =>
  shortHash('problem', { base, shown_tests: editKeys(shownTests) });

export const setId = (name: string): string => shortHash('set', name);

/** Tells a run from another that would have the same name. */
export const runSettingsId = (
  run: Having<'set_name' | 'mode'> & { agent: AgentConfig; rules: Rules },
): string =>
  shortHash('settings', {
    set: run.set_name,
    ...agentKey(run.agent),
    mode: run.mode,
    ...rulesKey(run.rules),
  });

export const attemptId = (
  attempt: Having<'problem_id' | 'mode' | 'sample'> & { agent: AgentConfig; prompts?: string | undefined },
): string =>
  shortHash('attempt', {
    ...pick(attempt, 'problem_id', 'mode', 'sample', 'prompts'),
    agent: agentKey(attempt.agent),
  });

/** An imported attempt has no record of its own, so the view `results` makes its id. */
export const IMPORTED_ATTEMPT_ID =
  'left(sha256(concat_ws(chr(10), x.run, x.problem_id, x.mode, x.sample)), 20)';

export const humanStepId = (attempt: string, step: number): string =>
  shortHash('human_step', { attempt, step });

/** An answer is all that an agent changed. Each version of the grader finds in it the patch that it grades. */
export const answerId = (
  answer: Having<'problem' | 'removed' | 'is_named'> & { edits: FileEdit[] },
): string =>
  shortHash('answer', { ...pick(answer, 'problem', 'removed', 'is_named'), edits: editKeys(answer.edits) });

export const patchId = ({ problem, edits }: { problem: { id: string }; edits: FileEdit[] }): string =>
  shortHash('patch', { problem: problem.id, edits: editKeys(edits) });

export const testRunId = (
  run: Having<'patch_id' | 'tests' | 'round' | 'vote'> & { grader_version: number },
): string =>
  shortHash('test_run', {
    ...pick(run, 'patch_id', 'tests', 'round', 'vote'),
    grader_version: run.grader_version > 1 ? run.grader_version : undefined,
  });

export const gradeId = (answer: string, round: number, version = GRADER_VERSION): string =>
  shortHash('grade', { patch: answer, round, version: version > 1 ? version : undefined });

/**
 * For the records that are only ever listed, and never looked up by an id that is made again: failures, revisions, and
 * the parts of a run. Their id only has to differ where their content does.
 */
export const listedRecordId = (
  kind:
    | 'setup_failure'
    | 'attempt_error'
    | 'bug_attempt'
    | 'dataset'
    | 'run'
    | 'calibration'
    | `${'task' | 'breakpoint' | 'result'}_import`,
  content: object,
): string => shortHash(kind, content);
