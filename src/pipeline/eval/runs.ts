// A run's name, and the attempts that it plans.
import { checkName } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import { canonicalJson, shortHash } from '../../core/hash.js';
import { shellWord } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import { listedRecordId, runSettingsId } from '../../schema/ids.js';
import type { Run } from '../../schema/subjects.js';
import { GRADER_VERSION } from '../../schema/versions.js';
import { withLock } from '../../store/lock.js';
import { listRecords, publish } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import { notify, type Stage } from '../stage.js';
import { checkBrief, checkGrader, graderOf, withOtherBrief } from './earlier-runs.js';
import { planOf } from './plan.js';
import { labelOf, type RunRequest } from './run-requests.js';

/** `plan` holds all the attempts that this command wants, including those that an earlier command planned. */
export interface PlannedRun extends Run {
  request: RunRequest;
}

const WORDS: Record<string, string> = {
  spec: 'agent',
  harness: "the agent's files, variables or answers",
  version: '--agent-version',
  instructions: 'the text of --instructions',
  command: 'network, time limit, variables or mounts',
  fixed_budgets: 'which budgets are set by a flag, and so do not grow with a region',
};

function settingsOf({
  set_name,
  agent,
  mode,
  rules,
  fixed_budgets,
}: Run | RunRequest): Record<string, unknown> {
  return {
    set: set_name,
    version: undefined,
    instructions: undefined,
    ...agent,
    mode,
    ...rules,
    fixed_budgets,
  };
}

/**
 * The settings that differ. Local servers accept any model name, so a different endpoint counts as a different run,
 * unless the user names the run.
 */
function differences(run: Run, request: RunRequest): string[] {
  const [had, wanted] = [settingsOf(run), settingsOf(request)];
  return Object.keys(wanted).filter(
    (key) =>
      canonicalJson(had[key]) !== canonicalJson(wanted[key]) &&
      (key !== 'base_url' || request.name === undefined),
  );
}

/** A new run costs money, so we tell the user why a similar run was not resumed. */
function explainNewRun(stage: Stage, name: string, request: RunRequest, runs: Run[]): void {
  for (const run of runs) {
    const [changed, ...others] = differences(run, request);
    const why = {
      base_url: `was made at another endpoint. If that server has only moved, stop and add: --run ${shellWord(run.name)}`,
      harness: `was made before the agent's ${request.answers ? 'answers' : 'files or variables'} changed.`,
      instructions: `was made with ${run.agent.instructions ? 'other' : 'no'} instructions.`,
    }[changed ?? ''];
    if (why && others.length === 0) {
      notify(stage, `"${name}" is a new run, because "${run.name}" ${why}`);
      return;
    }
  }
}

function nameFor(request: RunRequest, runs: Run[], siblings: Run[]): string {
  const isOther = (name: string) => (run: Run) => run.name === name && differences(run, request).length > 0;
  const name = `${request.name ?? request.set_name}${request.suffix}`;
  const settings = runSettingsId(request);
  const distinct = `${name}-${(request.fixed_budgets ? shortHash('settings', [settings, request.fixed_budgets]) : settings).slice(0, 6)}`;
  if (request.name !== undefined) {
    checkName(request.name, 'run');
    return siblings.some(isOther(name)) ? distinct : name;
  }
  // A sweep and a single eval generate different names for the same run. We reuse the existing name, because two names
  // would count the attempts twice.
  const stem = `${request.set_name}-${labelOf(request.agent)}`;
  const outdated = new Set(runs.filter((run) => withOtherBrief(run).length > 0).map((run) => run.name));
  const same = runs.filter(
    (run) => run.name.startsWith(stem) && !outdated.has(run.name) && differences(run, request).length === 0,
  );
  return (
    same.map((run) => run.name).sort()[0] ?? ([...runs, ...siblings].some(isOther(name)) ? distinct : name)
  );
}

function planRun(stage: Stage, request: RunRequest, runs: Run[], siblings: Run[]): PlannedRun {
  const name = nameFor(request, runs, siblings);
  const begun = runs.find((run) => run.name === name);
  const changed = begun ? differences(begun, request) : [];
  const agent = begun && changed.length === 0 ? begun.agent : request.agent;
  const { set_name, mode, rules, fixed_budgets } = request;
  const plan = planOf(request, agent);
  const run = {
    name,
    set_name,
    agent,
    mode,
    rules,
    ...(fixed_budgets && { fixed_budgets }),
    plan,
    grader_version: GRADER_VERSION,
  };
  checkBrief(stage, run, request.name !== undefined, runs);
  if (changed.length) {
    const wasOpen = begun?.agent.command?.network && !request.agent.command?.network;
    throw new InputError(
      `The run "${name}" exists with other settings (${changed.map((key) => WORDS[key] ?? key).join('; ')}). Choose another name with --run, or repeat its settings to resume it.${wasOpen ? ' That run had full network access, which needs --open-network.' : ''}`,
    );
  }
  checkGrader(stage, run, runs);
  if (!begun && request.name === undefined) explainNewRun(stage, name, request, runs);
  if (agent.base_url !== request.agent.base_url) {
    notify(
      stage,
      `The run "${name}" began on ${agent.base_url ?? "the provider's own endpoint"} and keeps those attempts. If this endpoint serves another model, start a new run with --run.`,
    );
  }
  return { ...run, ...(begun && { grader_version: graderOf(runs, name) }), request };
}

/** Names and plans each run, and stores nothing. */
export function previewRuns(
  stage: Stage,
  requests: RunRequest[],
  runs = listRecords(stage.workspace, 'run'),
): PlannedRun[] {
  const planned: PlannedRun[] = [];
  for (const request of requests) planned.push(planRun(stage, request, runs, planned));
  return planned;
}

export function extendRun(
  workspace: Workspace,
  { request: _request, ...run }: PlannedRun,
  plan: Run['plan'],
): void {
  const part = { ...run, plan };
  publish(workspace, 'run', listedRecordId('run', part), part);
}

/** Starts each run, or extends the stored run with the same name. If any run is refused, nothing is stored. */
export function startRuns(stage: Stage, requests: RunRequest[]): Promise<PlannedRun[]> {
  return withLock(stage.workspace, 'names', async () => {
    const runs = listRecords(stage.workspace, 'run');
    const planned = previewRuns(stage, requests, runs);
    const imported = await readRows<{ run: string }>(
      stage.workspace,
      'SELECT DISTINCT run FROM stored.imported_results',
    );
    const taken = planned.find(({ name }) => imported.some(({ run }) => run === name));
    if (taken)
      throw new InputError(
        `The name "${taken.name}" belongs to a run that was imported. Choose another name with --run.`,
      );
    for (const run of planned) {
      const earlier = runs.filter(({ name }) => name === run.name).flatMap(({ plan }) => plan);
      const known = new Set(earlier.map(({ attempt_id }) => attempt_id));
      // An adaptive run adds its attempts as it chooses them. For now it only takes its name.
      const isAdaptive = run.request.adaptive !== undefined;
      const plan = isAdaptive ? [] : run.plan.filter(({ attempt_id }) => !known.has(attempt_id));
      if (plan.length > 0 || (isAdaptive && known.size === 0)) extendRun(stage.workspace, run, plan);
    }
    return planned;
  });
}
