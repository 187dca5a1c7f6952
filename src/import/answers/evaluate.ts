// The entry to `eval`. It reads the files of `replay:` agents, and then starts the stage.
import { kindOf } from '../../agents/agents.js';
import { argumentOf } from '../../agents/kinds/kind.js';
import { replay } from '../../agents/kinds/replay.js';
import { checkChoice } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import type { AnswerFiles } from '../../pipeline/eval/answers.js';
import { planRuns, type RunPlan } from '../../pipeline/eval/dry-run.js';
import {
  type EvaluateResult,
  makeRuns,
  type RunResult,
  type SweepResult,
} from '../../pipeline/eval/evaluate.js';
import type { EvaluateOptions, SweepOptions } from '../../pipeline/eval/options.js';
import { modeSchema } from '../../schema/agent.js';
import { withInput } from '../files/input-file.js';
import { readAnswers } from './answer-file.js';
import { benchmarkOf, planReplay, replayResults } from './replay-results.js';

async function answerFiles(options: SweepOptions): Promise<AnswerFiles> {
  const files: AnswerFiles = new Map();
  for (const spec of options.agents.filter((spec) => kindOf(spec) === replay))
    files.set(spec, await withInput(argumentOf(spec), options, readAnswers));
  return files;
}

/** `check` may refuse the number of agents in the files, before anything is stored. */
async function runAll(options: SweepOptions, check?: (agents: number) => void): Promise<SweepResult> {
  const benchmark = await benchmarkOf(options);
  if (benchmark) return replayResults(options, benchmark, check);
  const files = await answerFiles(options);
  check?.(new Set([...files.values()].flat().map(({ agent }) => agent)).size);
  return makeRuns(options, files);
}

export async function sweep(options: SweepOptions): Promise<SweepResult> {
  const result = await runAll(options);
  if (options.adaptive === undefined) return result;
  const [only, second] = result.runs;
  const notices = new Map(result.runs.flatMap((run) => run.notices ?? []).map((one) => [one.message, one]));
  return { ...result, ...(only && !second && { estimate: only.estimate }), notices: [...notices.values()] };
}

export async function dryRun(options: SweepOptions): Promise<RunPlan[]> {
  const benchmark = await benchmarkOf(options);
  return benchmark ? planReplay(options, benchmark) : planRuns(options, await answerFiles(options));
}

export async function evaluate(options: EvaluateOptions): Promise<EvaluateResult> {
  if (options.mode !== undefined) checkChoice(options.mode, '--mode', modeSchema.options);
  const { runs, failures } = await runAll({ ...options, agents: [options.agent] }, (agents) => {
    if (agents > 1)
      throw new InputError(
        `${argumentOf(options.agent)} has the answers of ${agents} agents, and evaluate() makes one run. Use sweep().`,
      );
  });
  return { ...(runs[0] as RunResult), failures };
}
