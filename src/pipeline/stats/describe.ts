// Describes the functions of a workspace, or a set, whether or not there are attempts.
import { flagOf } from '../../core/checks.js';
import { InputError } from '../../core/errors.js';
import type { Connection } from '../../db/connection.js';
import { openCorpus } from '../../study/corpus/corpus.js';
import {
  type Description,
  descriptionOf,
  type MetricCorrelations,
  metricCorrelationsOf,
} from '../../study/corpus/description.js';
import type { StageOptions } from '../stage.js';
import { withStageIndex } from '../with-study.js';

export interface DescribeOptions extends StageOptions {
  /** A set, or the name that was given to `select --split`. Default: all functions. */
  set?: string | undefined;
  /** A SQL condition on the functions, or on the set's problems if it has any. */
  where?: string | undefined;
  /** Columns or SQL expressions. Default: the main metrics and your own numeric columns. */
  metrics?: readonly string[] | undefined;
  /** Gives the correlations among these metrics instead. An empty list takes `metrics`. */
  correlate?: readonly string[] | undefined;
}

const OF_ATTEMPTS =
  'by bins edges passAt bySubmission regress interactions effects curve seed outcome errors flaky weighted agents order rename';

/** The first of the options of `stats` that have a meaning only for attempts. */
export const optionOfAttempts = (options: object): string | undefined =>
  OF_ATTEMPTS.split(' ').find((name) => ((options as Record<string, unknown>)[name] ?? false) !== false);

export async function describeIn(
  index: Connection,
  options: DescribeOptions,
): Promise<Description | MetricCorrelations> {
  const { metrics, correlate } = options;
  const corpus = await openCorpus(index, options);
  if (!correlate) return descriptionOf(corpus, metrics);
  return metricCorrelationsOf(corpus, correlate.length ? correlate : metrics);
}

export function checkDescribed(options: DescribeOptions): void {
  const unused = optionOfAttempts(options);
  if (unused)
    throw new InputError(
      `${flagOf(unused)} is about attempts, and --describe reads none. Give only one of them.`,
    );
}

export async function describe(options: DescribeOptions): Promise<Description | MetricCorrelations> {
  checkDescribed(options);
  return withStageIndex(options, (index) => describeIn(index, options));
}
