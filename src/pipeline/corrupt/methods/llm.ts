import PQueue from 'p-queue';
import { checkWhole } from '../../../core/checks.js';
import { InputError } from '../../../core/errors.js';
import type { Rejection } from '../../../corruptions/rejection.js';
import type { Threshold } from '../../../corruptions/shortlist.js';
import { checkKey, configureModel, MODEL_OPTIONS, type ModelOptions } from '../../../models/models.js';
import { findPrice } from '../../../models/prices.js';
import { totalUsage } from '../../../models/usage.js';
import type { Usage } from '../../../schema/agent.js';
import type { Target } from '../../../schema/fields.js';
import type { Stored } from '../../../schema/subjects.js';
import { readRecord } from '../../../store/records.js';
import type { QueueOptions } from '../../executors.js';
import type { StageOptions } from '../../stage.js';
import type { Candidate } from '../candidates.js';
import type { PreparedRepo } from '../prepared-repo.js';
import type { Recipe } from '../recipe.js';
import type { Method } from './method.js';

export interface LlmOptions extends ModelOptions {
  /** For the method `llm`: `openai:MODEL` or `anthropic:MODEL`. */
  model?: string | undefined;
  /** Tool calls for each function. Default 16. */
  maxIterations?: number | undefined;
  /** Test runs for each function. Default 4. */
  testBudget?: number | undefined;
  /** Functions in progress at once. Default: `jobs` if given, else 8, or all of the workers' slots. */
  concurrency?: number | undefined;
}

export const LLM_OPTIONS = ['model', ...MODEL_OPTIONS, 'maxIterations', 'testBudget', 'concurrency'] as const;

/** After this many errors in a row, we assume that the provider is down and leave the other functions for later. */
const OUTAGE_ERRORS = 10;

function candidateOf({ stage }: PreparedRepo, { rejection, candidate_id }: Stored<'bug_attempt'>): Candidate {
  if (candidate_id === null || rejection === 'model_error') return { rejection: rejection as Rejection };
  const problem = readRecord(stage.workspace, 'candidate', candidate_id);
  return rejection === null ? { rejection, problem } : { rejection: rejection as Rejection, problem };
}

export function writing({ seed }: Recipe, options: LlmOptions & QueueOptions & StageOptions): Method {
  if (options.model === undefined) {
    throw new InputError(
      '--method llm needs a model. Add --model openai:MODEL or --model anthropic:MODEL, or use --method mutate, which needs none.',
    );
  }
  const model = configureModel(options.model, options);
  if (options.queue === undefined) checkKey(model);
  const price = findPrice(model.spec, options.prices);
  const budgets = {
    max_iterations: checkWhole(options.maxIterations, '--max-iterations') ?? 16,
    test_budget: checkWhole(options.testBudget, '--test-budget') ?? 4,
  };
  const concurrency =
    checkWhole(options.concurrency, '--concurrency') ??
    (options.queue === undefined ? options.jobs : undefined);
  const usages: Usage[] = [];
  let queue: PQueue | undefined;
  let errorsInRow = 0;
  let lastError: string | null = null;
  let refused: InputError | undefined;

  const write = async (prepared: PreparedRepo, target: Target, least: Threshold): Promise<Candidate> => {
    if (refused) throw refused;
    if (errorsInRow >= OUTAGE_ERRORS) return { rejection: 'model_error' };
    const spec = {
      kind: 'write_bug',
      ...prepared.ids,
      target,
      model,
      price,
      budgets,
      least,
      seed,
    } as const;
    const attempt = await prepared.executor.run(spec).catch((error: unknown) => {
      // An input error, such as a wrong API key, would occur for every function, so we stop trying.
      if (error instanceof InputError) refused = error;
      throw error;
    });
    if (typeof attempt === 'string') return { rejection: attempt };
    errorsInRow = attempt.error === null ? 0 : errorsInRow + 1;
    lastError = attempt.error ?? lastError;
    if (attempt.error === null || attempt.usage.input_tokens !== null) usages.push(attempt.usage);
    return candidateOf(prepared, attempt);
  };

  return {
    isPaid: true,
    settings: { ...model, ...budgets },
    report: () => ({ cost: usages.length ? totalUsage(usages).cost : 0, last_error: lastError }),
    edit(repo, targets, least) {
      queue ??= new PQueue({ concurrency: concurrency ?? repo.executor.capacity().attempts });
      return targets.map((target) => (queue as PQueue).add(() => write(repo, target, least)));
    },
  };
}
