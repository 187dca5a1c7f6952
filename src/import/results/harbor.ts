// Harbor's jobs and trials. A trial is an attempt, and each agent of a job is a run.
import { basename, join } from 'node:path';
import { groupBy, sum } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { compareText } from '../../core/hash.js';
import { startTask } from '../../core/progress.js';
import { counted, someNames } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import { readAtif } from './atif.js';
import type { ReadAttempt, ResultFormat } from './format.js';
import { agentOf } from './harbor-agent.js';
import { isFromHarbor, readJob, type Trial } from './harbor-job.js';
import type { KnownProblems } from './known-problems.js';
import { isGlobalId, NUMBERED } from './names.js';
import { chooseScore, partialScores } from './scores.js';
import { keepTranscript, type Transcripts } from './transcripts.js';

/** A larger job shows its progress while it is read. */
const MANY_TRIALS = 100;

/** The name that "export --format harbor" gives a task: the repository, and then the problem's id. */
const EXPORTED = /^(.+)-([0-9a-f]{20})$/;

/**
 * Harbor writes `reward_valid` into each result. For an older result that lacks it, these are the exceptions after which
 * Harbor runs the verifier and then does not count the reward.
 */
const SPOILS_REWARD =
  /^(Api|API|UnknownApi|NetworkConnection|RateLimit|InternalServer|ServiceUnavailable|Timeout$|Unsupported(Model)?Param|BadRequest|UnprocessableEntity|BudgetExceeded|Verifier|RewardFile|(Agent)?Authentication|(Model)?NotFound|PermissionDenied|Cancelled)/;

/** For an exception that leaves the reward valid. Any other such exception gives its own name. */
const STOP_REASONS = new Map([
  ['AgentTimeoutError', 'time_limit'],
  ['NonZeroAgentExitCodeError', 'nonzero_exit'],
  ['ContextWindowExceededError', 'context_full'],
  ['ContextLengthExceededError', 'context_full'],
  ['AgentSafetyRefusalError', 'refused'],
  ['ContentPolicyViolationError', 'blocked'],
]);

const rewardsOf = (trial: Trial): Record<string, number> => trial.verifier_result?.rewards ?? {};

function outcomeOf(
  file: string,
  trial: Trial,
  reward: string,
): Pick<ReadAttempt, 'solved'> & Partial<ReadAttempt> {
  const exceptions = [trial, ...(trial.step_results ?? [])].flatMap((work) => work.exception_info ?? []);
  const spoiling = exceptions.find(({ exception_type }) => SPOILS_REWARD.test(exception_type));
  const cause = spoiling ?? exceptions[0];
  if (Object.keys(rewardsOf(trial)).length === 0 || !(trial.reward_valid ?? !spoiling)) {
    const error = cause && [cause.exception_type, cause.exception_message].filter(Boolean).join(': ');
    return { solved: null, error: error?.slice(0, 2000) ?? 'It has no reward' };
  }
  // Harbor also takes 0 for a reward that only other trials have.
  const score = rewardsOf(trial)[reward] ?? 0;
  if (score < 0 || score > 1)
    throw faultIn(
      file,
      `the trial ${trial.trial_name} has the ${reward} ${score}, which is not from 0 to 1, so we cannot tell whether it solved its task. Choose another reward with --column solved=NAME, or import a table of outcomes.`,
    );
  const stop_reason = cause && (STOP_REASONS.get(cause.exception_type) ?? cause.exception_type);
  return { solved: score === 1, score, stop_reason };
}

/** The totals that Harbor reports. If it has none for the trial, those of the trajectory are taken. */
async function workOf(
  trial: Trial,
  transcripts: Transcripts,
  unread: string[],
): Promise<Partial<ReadAttempt>> {
  const steps = trial.step_results ?? [];
  const inner = steps.map(({ step_name }) => join('steps', basename(step_name), 'agent'));
  const folders = trial.folder ? ['agent', ...inner].map((path) => join(trial.folder, path)) : [];
  const { entries, usage } = await readAtif(folders).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    unread.push(trial.trial_name);
    return { entries: [], usage: undefined };
  });
  const total = (values: (number | null | undefined)[]): number | undefined =>
    values.some((value) => typeof value === 'number') ? sum(values.map((value) => value ?? 0)) : undefined;
  const reported = (key: keyof NonNullable<Trial['agent_result']>): number | undefined =>
    total((trial.agent_result ? [trial] : steps).map(({ agent_result }) => agent_result?.[key]));
  const times = (trial.agent_execution ? [trial] : steps).map(({ agent_execution: time }) =>
    time?.started_at && time.finished_at ? (time.finished_at - time.started_at) / 1000 : null,
  );
  return {
    ...keepTranscript(transcripts, entries),
    input_tokens: reported('n_input_tokens') ?? usage?.input_tokens,
    cached_tokens: reported('n_cache_tokens') ?? usage?.cached_tokens,
    output_tokens: reported('n_output_tokens') ?? usage?.output_tokens,
    cost: reported('cost_usd') ?? usage?.cost,
    seconds: total(times),
  };
}

/** Returns a function that gives a trial its problem. */
async function problemFinder(
  trials: Trial[],
  known: KnownProblems,
): Promise<(trial: Trial) => { problem_id: string; repo?: string }> {
  const functions = trials.some(({ task_name }) => EXPORTED.test(task_name)) ? await known.functions() : [];
  // A problem can get a new id when its export is imported into another workspace.
  const ids = new Map([
    ...functions.map(({ exported_id, problem_id }) => [exported_id, problem_id] as const),
    ...functions.map(({ problem_id }) => [problem_id, problem_id] as const),
  ]);
  const byName = groupBy(trials, ({ task_name }) => task_name);
  return ({ task_name, source }) => {
    // A task from Harbor's registry is named ORGANISATION/NAME.
    const name = task_name.slice(task_name.lastIndexOf('/') + 1);
    const [, repo, id] = EXPORTED.exec(name) ?? [];
    if (id) return { problem_id: ids.get(id) ?? id, repo };
    if (isGlobalId(name)) return { problem_id: name };
    const isAmbiguous =
      NUMBERED.test(task_name) || byName.get(task_name)?.some((one) => one.source !== source);
    return { problem_id: source && isAmbiguous ? `${source}/${task_name}` : task_name };
  };
}

function notesOn(trials: Trial[], attempts: ReadAttempt[], unread: string[]): string[] {
  const stopped = attempts.filter(({ stop_reason }) => stop_reason).length;
  const hasChecks = trials.some(({ agent_info }) => ['oracle', 'nop'].includes(agent_info.name));
  return [
    ...partialScores(attempts),
    stopped > 0 &&
      `Harbor counts the reward of ${counted(stopped, 'trial')} that ended in an exception, such as the agent's time limit, and so do we. See the column "stop_reason".`,
    unread.length > 0 &&
      `These trials have no transcript, because their trajectory is not valid ATIF: ${someNames(unread, 3)}.`,
    hasChecks &&
      'Harbor\'s oracle and nop count as agents here. Before you calibrate, take them out with "breakpoint remove run NAME".',
  ].filter((note) => note !== false);
}

export const harbor: ResultFormat = {
  detect: isFromHarbor,
  async read(file, options, known) {
    const job = await readJob(file);
    const trials = job.trials.sort(
      (a, b) => (a.started_at ?? 0) - (b.started_at ?? 0) || compareText(a.trial_name, b.trial_name),
    );
    const agents = [...new Set(trials.map((trial) => agentOf(trial).agent))];
    if (options.agent !== undefined && agents.length > 1)
      throw faultIn(file.path, `it has the agents ${someNames(agents)}, so leave out --agent.`);
    const names = [...new Set(trials.flatMap((trial) => Object.keys(rewardsOf(trial))))];
    const usual = names.includes('reward') ? 'reward' : undefined;
    const reward = chooseScore(file.path, names, options.columns?.solved ?? usual);
    const problemOf = await problemFinder(trials, known);
    const [attempts, unread, transcripts]: [ReadAttempt[], string[], Transcripts] = [[], [], new Map()];
    const advance =
      options.onEvent && trials.length > MANY_TRIALS
        ? startTask(options.onEvent, 'Reading trials', trials.length)
        : undefined;
    for (const trial of trials) {
      // Yields to the event loop, so that Ctrl-C is handled.
      await new Promise(setImmediate);
      options.signal?.throwIfAborted();
      const { id, trial_name, source, config, agent_info } = trial;
      const jobId = config?.job_id ?? job.id;
      const { agent: named, ...settings } = agentOf(trial);
      const agent = options.agent ?? named;
      const words = Object.entries(settings).map(([name, value]) => `${name}=${value}`);
      // A retry keeps the trial's name and gets a new id. A trial that was graded again names the one that it came from.
      const ids = [id, `${jobId}/${trial_name}`, config?.source_trial?.trial_id];
      attempts.push({
        ...(await workOf(trial, transcripts, unread)),
        ...outcomeOf(file.path, trial, reward),
        ...problemOf(trial),
        ...settings,
        agent,
        run: [agent, ...words, ...(jobId ? [jobId.slice(0, 8)] : [])].join(' '),
        try_ids: ids.filter(Boolean).join('\n'),
        tried_in: jobId,
        tried_at: trial.finished_at ?? trial.started_at,
        extra: JSON.stringify({ trial_name, dataset: source, agent_version: agent_info.version }),
        line: 1,
      });
      advance?.();
    }
    for (const same of groupBy(attempts, ({ run, problem_id }) => `${run}\n${problem_id}`).values())
      for (const [sample, attempt] of same.entries()) attempt.sample = sample;
    const [dataset, other] = new Set(trials.map(({ source }) => source));
    return {
      format: job.id === null ? 'Harbor trial' : 'Harbor job',
      setName: (other === undefined && dataset) || basename(job.folder) || file.stem,
      attempts,
      transcripts,
      unnumbered: { perProblem: job.attempts, isWhole: job.isWhole },
      notAttempted: job.unfinished,
      notes: [...job.notes, ...notesOn(trials, attempts, unread)],
    };
  },
};
