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

async function answerFiles(options: SweepOptions): Promise<AnswerFiles> {
  const files: AnswerFiles = new Map();
  for (const spec of options.agents.filter((spec) => kindOf(spec) === replay))
    files.set(spec, await withInput(argumentOf(spec), options, readAnswers));
  return files;
}

export const sweep = async (options: SweepOptions): Promise<SweepResult> =>
  makeRuns(options, await answerFiles(options));

export const dryRun = async (options: SweepOptions): Promise<RunPlan[]> =>
  planRuns(options, await answerFiles(options));

export async function evaluate(options: EvaluateOptions): Promise<EvaluateResult> {
  if (options.mode !== undefined) checkChoice(options.mode, '--mode', modeSchema.options);
  const wanted = { ...options, agents: [options.agent] };
  const files = await answerFiles(wanted);
  const agents = [...new Set(files.get(options.agent)?.map(({ agent }) => agent))];
  if (agents.length > 1)
    throw new InputError(
      `${argumentOf(options.agent)} has the answers of ${agents.length} agents, and evaluate() makes one run. Use sweep().`,
    );
  const { runs, failures } = await makeRuns(wanted, files);
  return { ...(runs[0] as RunResult), failures };
}
