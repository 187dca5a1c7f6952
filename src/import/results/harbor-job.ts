// The files of a Harbor job. The job's own result.json has only totals, so the trials are read from their folders.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import { checked, hasKeys, onlyEntry, optional, timestamp, wholeNumber } from '../files/fields.js';
import { type InputFile, readJsonFile } from '../files/input-file.js';
import { pathsIn } from './folders.js';

const text = optional(z.string());
const amount = optional(z.number().nonnegative());
const tokens = optional(z.int().nonnegative());
const version = optional(z.literal(1, 'this release reads version 1. Upgrade breakpoint-workbench'));

/** What a trial records about its work. A task with several steps records this for each step. */
const work = z.object({
  agent_result: optional(
    z.object({ n_input_tokens: tokens, n_cache_tokens: tokens, n_output_tokens: tokens, cost_usd: amount }),
  ),
  exception_info: optional(z.object({ exception_type: z.string(), exception_message: text })),
  agent_execution: optional(z.object({ started_at: optional(timestamp), finished_at: optional(timestamp) })),
});

const trial = work.extend({
  schema_version: version,
  id: text,
  task_name: z.string().min(1),
  trial_name: z.string().min(1),
  source: text,
  config: optional(
    z.object({
      job_id: text,
      timeout_multiplier: amount,
      agent_timeout_multiplier: amount,
      agent: optional(
        z.object({
          override_timeout_sec: amount,
          max_timeout_sec: amount,
          skills: optional(z.array(z.unknown())),
          mcp_servers: optional(z.array(z.unknown())),
          kwargs: optional(z.record(z.string(), z.unknown())),
        }),
      ),
      extra_instructions: optional(z.array(z.string())),
      source_trial: optional(z.object({ trial_id: text })),
    }),
  ),
  agent_info: z.object({
    name: z.string().min(1),
    version: text,
    model_info: optional(z.object({ name: z.string(), provider: text })),
  }),
  verifier_result: optional(z.object({ rewards: optional(z.record(z.string(), z.number())) })),
  reward_valid: optional(z.boolean()),
  started_at: optional(timestamp),
  finished_at: optional(timestamp),
  step_results: optional(z.array(work.extend({ step_name: z.string() }))),
});

const job = z.object({
  schema_version: version,
  id: text,
  n_total_trials: wholeNumber,
  // Older releases call the first of these n_trials.
  stats: z.object({ n_completed_trials: optional(wholeNumber), n_trials: optional(wholeNumber) }),
  trial_results: optional(z.array(trial)),
});

export type Trial = z.infer<typeof trial> & { folder: string };

export interface Job {
  folder: string;
  id: string | null;
  trials: Trial[];
  /** Trials that were planned and have not ended. */
  unfinished: number;
  /** Every trial that has ended is in `trials`. */
  isWhole: boolean;
  /** The number of attempts that each agent was to make at each task. */
  attempts: number;
  notes: string[];
}

const isTrial = ({ entries }: InputFile): boolean =>
  ['task_name', 'trial_name'].some((name) => hasKeys(entries[0], name, 'agent_info'));
const isJob = ({ entries }: InputFile): boolean => hasKeys(entries[0], 'n_total_trials', 'stats');
const isAtif = ({ entries }: InputFile): boolean => hasKeys(entries[0], 'schema_version', 'agent', 'steps');
export const isFromHarbor = (file: InputFile): boolean => isTrial(file) || isJob(file) || isAtif(file);

async function attemptsOfJob(folder: string): Promise<number | undefined> {
  const path = join(folder, 'config.json');
  const config = z.object({ n_attempts: wholeNumber.default(1) });
  return existsSync(path) ? (await readJsonFile(path, config)).n_attempts : undefined;
}

async function readWholeJob(file: InputFile): Promise<Job> {
  const folder = dirname(file.path);
  const { id, n_total_trials, stats, trial_results } = checked(
    file.path,
    onlyEntry(file.path, file.entries),
    job,
  );
  const found = (trial_results ?? []).map((one) => ({ ...one, folder: join(folder, one.trial_name) }));
  const damaged: InputError[] = [];
  for (const inner of pathsIn(folder).filter((path) => existsSync(join(path, 'result.json')))) {
    try {
      found.push({ ...(await readJsonFile(join(inner, 'result.json'), trial)), folder: inner });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      damaged.push(error);
    }
  }
  const trials = [...new Map(found.map((one) => [one.trial_name, one])).values()];
  const missing = (stats.n_completed_trials ?? stats.n_trials ?? 0) - trials.length;
  // A killed job can leave half a file. Harbor does not count that trial, and runs another when the job is resumed.
  if (missing > 0 && damaged[0]) throw damaged[0];
  if (missing > 0 && trials.length === 0)
    throw faultIn(
      file.path,
      "it has only the totals of a Harbor job, and the folders of its trials are not beside it. Copy the job's whole folder.",
    );
  const notes = [
    missing > 0 &&
      `The job's folder lacks ${counted(missing, 'trial')} that Harbor counted, so its rates may differ from Harbor's.`,
    damaged.length > 0 &&
      `Left out ${counted(damaged.length, 'trial')} whose result.json cannot be read. Harbor does not count such a trial either.`,
  ].filter((note) => note !== false);
  const unfinished = Math.max(0, n_total_trials - trials.length - Math.max(0, missing));
  const attempts = (await attemptsOfJob(folder)) ?? 1;
  return { folder: resolve(folder), id, trials, unfinished, isWhole: missing <= 0, attempts, notes };
}

/** A trajectory does not say whether the task was solved, so we read the trial that it belongs to. */
async function trialOfTrajectory({ path }: InputFile): Promise<Trial> {
  const folder = resolve(path, '..', '..');
  if (existsSync(join(folder, 'result.json')))
    return { ...(await readJsonFile(join(folder, 'result.json'), trial)), folder };
  throw faultIn(
    path,
    'it is an ATIF trajectory, which names neither its task nor its outcome. Import the folder of its Harbor trial or job, and the trajectory is read with it.',
  );
}

/** Reads a whole job from its result.json, or one trial as a part of its job. */
export async function readJob(file: InputFile): Promise<Job> {
  if (isJob(file)) return readWholeJob(file);
  const { path, entries } = file;
  const trials = isAtif(file)
    ? [await trialOfTrajectory(file)]
    : entries.map((entry) => ({ ...checked(path, entry, trial), folder: entries[1] ? '' : dirname(path) }));
  const folder = resolve(trials[0]?.folder || path, '..');
  const isInJob = trials[0]?.config?.job_id && existsSync(join(folder, 'job.log'));
  const attempts = (isInJob && (await attemptsOfJob(folder))) || Number.POSITIVE_INFINITY;
  return { folder, id: null, trials, unfinished: 0, isWhole: false, attempts, notes: [] };
}
