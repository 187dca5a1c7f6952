// Inspect's logs. Each epoch is a sample.
import { isObject, sum } from '../../core/collections.js';
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import type { ReadAttempt, ResultFormat } from './format.js';
import { isInspectLog, readInspectLog, type Sample } from './inspect-log.js';
import { isGlobalId } from './names.js';
import { chooseScore, partialScores } from './scores.js';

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
    const { eval: spec, plan, status, samples: logged } = await readInspectLog(file);
    // A sample that was run again can be in one log twice. As in Inspect, the later entry counts.
    const samples = [...new Map(logged.map((sample) => [`${sample.epoch} ${sample.id}`, sample])).values()];
    const names = [...new Set(samples.flatMap((sample) => [...scoresOf(sample).keys()]))];
    const name = chooseScore(file.path, names, options.columns?.solved);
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
        try_ids: sample.uuid,
        tried_in: spec.task_id,
        tried_at: sample.invalidation?.timestamp ?? sample.completed_at ?? spec.created,
        line: 1,
      };
      if (sample.invalidation) {
        const error = ['It was invalidated', sample.invalidation.reason].filter(Boolean).join(': ');
        return [{ ...who, solved: null, error: error.slice(0, 2000) }];
      }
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
    const invalid = samples.filter(({ invalidation }) => invalidation).length;
    const notes = [
      status !== 'success' &&
        `The log's status is "${status}". The samples that the log does contain were imported.`,
      invalid > 0 &&
        `The log has ${counted(invalid, 'invalidated sample')}. Such a sample is an error until you import the log of its retry.`,
      ...partialScores(attempts),
    ].filter((note) => note !== false);
    return {
      format: 'log of Inspect',
      attempts,
      notAttempted: Math.max(0, planned - attempts.length),
      notes,
    };
  },
};
