// Inspect's logs. Each epoch is a sample.
import { isObject, sum } from '../../core/collections.js';
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import type { ReadAttempt, ResultFormat } from './format.js';
import { isInspectLog, readInspectLog, type Sample } from './inspect-log.js';
import { isGlobalId } from './names.js';

const WORDS = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, no: 0, true: 1, false: 0 }));

/** A sample's scores by scorer name. If a scorer gives several values, each is named SCORER.KEY. */
function scoresOf({ scores }: Sample): Map<string, unknown> {
  return new Map(
    Object.entries(scores ?? {}).flatMap(([scorer, { value }]): [string, unknown][] =>
      isObject(value)
        ? Object.entries(value).map(([key, part]) => [`${scorer}.${key}`, part])
        : [[scorer, value]],
    ),
  );
}

function chooseScore(file: string, samples: Sample[], given: string | undefined): string {
  const names = [...new Set(samples.flatMap((sample) => [...scoresOf(sample).keys()]))];
  if (given === undefined ? names.length <= 1 : names.includes(given)) return given ?? names[0] ?? '';
  throw faultIn(
    file,
    `it has the scores ${names.join(', ')}. Choose one, as in --column "solved=${names[0]}".`,
  );
}

/** The usage of the evaluated model. If the log lists that model separately, a grading model's usage is left out. */
function usageOf({ model_usage }: Sample, model: string): Record<string, number | null> {
  const own = model_usage?.[model];
  const models = own ? [own] : Object.values(model_usage ?? {});
  const total = (...keys: (keyof (typeof models)[number])[]): number | null => {
    const known = models.flatMap((usage) => keys.flatMap((key) => usage[key] ?? []));
    return known.length ? sum(known) : null;
  };
  return {
    input_tokens: total('input_tokens', 'input_tokens_cache_read', 'input_tokens_cache_write'),
    output_tokens: total('output_tokens'),
    cached_tokens: total('input_tokens_cache_read'),
    reasoning_tokens: total('reasoning_tokens'),
    cost: models.every(({ total_cost }) => total_cost !== null) ? total('total_cost') : null,
  };
}

export const inspect: ResultFormat = {
  detect: isInspectLog,
  async read(file, options) {
    const { eval: spec, plan, status, samples } = await readInspectLog(file);
    const name = chooseScore(file.path, samples, options.columns?.solved);
    const agent = options.agent ?? spec.model;
    const run = spec.task_id ? `${agent} ${spec.task_id.slice(0, 8)}` : agent;
    const attempts = samples.flatMap((sample): ReadAttempt[] => {
      const who = {
        ...usageOf(sample, spec.model),
        temperature: plan?.config?.temperature,
        max_tokens: plan?.config?.max_tokens,
        agent,
        run,
        problem_id: isGlobalId(sample.id) ? sample.id : `${spec.task}/${sample.id}`,
        sample: sample.epoch - 1,
        seconds: sample.total_time,
        stop_reason: sample.limit && `${sample.limit}_limit`,
        line: 1,
      };
      const value = scoresOf(sample).get(name) ?? null;
      if (value === null)
        return [{ ...who, solved: null, error: sample.error?.slice(0, 2000) ?? 'It has no score' }];
      const text = Array.isArray(value) ? '' : String(value).trim().toLowerCase();
      const score = WORDS.get(text) ?? (text === '' ? Number.NaN : Number(text));
      if (score >= 0 && score <= 1) return [{ ...who, solved: score === 1, score }];
      throw faultIn(
        file.path,
        `sample ${sample.id} has the score ${JSON.stringify(value).slice(0, 60)}, which is neither C, I, P or N nor a number from 0 to 1.`,
      );
    });
    const planned = (spec.dataset?.sample_ids?.length ?? 0) * (spec.config?.epochs ?? 1);
    const partial = attempts.filter(({ score, solved }) => score && !solved).length;
    const notes = [
      status !== 'success' &&
        `The log's status is "${status}". The samples that the log does contain were imported.`,
      partial > 0 &&
        `The log has ${counted(partial, 'partial score')}. A partial score counts as unsolved, and its value is kept in the column "score".`,
    ].filter((note) => note !== false);
    return {
      format: 'log of Inspect',
      attempts,
      notAttempted: Math.max(0, planned - attempts.length),
      notes,
    };
  },
};
