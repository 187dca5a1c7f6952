// What makes these problems hard? We look for the metric that goes most closely with a problem's solve rate.
import { counted } from '../../core/wording.js';
import { rowsOf } from '../../db/read.js';
import { BUG_METRICS, CODE_METRICS } from '../../difficulty/features/families.js';
import { signed } from '../../figures/wording.js';
import { problems } from '../../schema/problem.js';
import { spearmanInterval } from '../../stats/correlation.js';
import { holm } from '../../stats/two-samples.js';
import { quantileBins } from '../../study/bins.js';
import { type CorrelationRow, correlate } from '../../study/correlate.js';
import { asNumber, type Expression, expressionsIn, kindOf } from '../../study/expressions.js';
import { NO_METRICS, varying } from '../../study/metrics.js';
import { ratesBy } from '../../study/rates.js';
import type { Study } from '../../study/study.js';
import { type Answer, advised, needsMoreProblems, rateText, type StudiedSet, said } from './finding.js';

const MIN_PROBLEMS = 10;
/** Two metrics that are correlated more than this tell the same story, so only the stronger one is named. */
const MOST_ALIKE = 0.5;

type Link = CorrelationRow & { spearman: number; spearman_p: number };

export interface Hardness extends Answer {
  /** The metric that the finding names first, if there is clear evidence for it. */
  metric?: string;
}

/** An imported file's own columns are left out, because they may describe the attempt and reveal its outcome. */
async function candidates(study: Study): Promise<Expression[]> {
  const numeric = ['difficulty', ...CODE_METRICS, ...BUG_METRICS].filter(
    (name) => kindOf(study.columns.get(name) ?? '') === 'number',
  );
  return expressionsIn(study, await varying(study, [...new Set(numeric)]), '--metrics');
}

/** The column's name, with the first sentence of its comment. */
function explained(name: string): string {
  const [, comment = ''] = (problems.columns as Record<string, readonly string[]>)[name] ?? [];
  const [meaning = ''] = comment.split(/\. |: /);
  return meaning ? `${name} (${meaning.replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase())})` : name;
}

function correlationText({ spearman, n }: Link): string {
  const [low, high] = spearmanInterval(spearman, n);
  return `${signed(spearman, 2)} (${signed(low, 2)} to ${signed(high, 2)})`;
}

const direction = ({ spearman }: Link): string => (spearman < 0 ? 'higher' : 'lower');

/** Agents that tried different problems must not be pooled, so then there is no such sentence. */
async function lowAgainstHigh(study: Study, metric: Expression): Promise<string | false> {
  if (!study.isEven && !study.isPooled) return false;
  const { sql, bins } = await quantileBins(study, asNumber(metric), 3);
  const groups = (await ratesBy(study, { by: [sql] })).filter(
    ({ keys, rates }) => keys[0] !== null && rates[0].rate !== null,
  );
  const [low, high] = [groups[0], groups.at(-1)].map(
    (group) => group && `${rateText(group.rates[0])} where it is ${bins[group.keys[0] as number]?.label}`,
  );
  return groups.length > 1 && `Over all agents, the rate is ${low}, and ${high}.`;
}

/** The links that are significant after Holm's correction for their number. */
function clearAmong(links: Link[]): Link[] {
  const adjusted = holm(links.map(({ spearman_p }) => spearman_p));
  return links.filter((_, at) => (adjusted[at] as number) < 0.05);
}

/** The columns of `--stratify` were chosen before any result was known, so they need no correction for the other metrics. */
async function plannedMetrics({ name, study }: StudiedSet): Promise<string[]> {
  const [set] = await rowsOf<{ stratify: string[] | null }>(
    study.index,
    `SELECT selection->>'$.stratify[*]' AS stratify FROM sets WHERE set_name = $name AND holds = 'functions'`,
    { name },
  );
  return set?.stratify ?? [];
}

export async function hardnessFinding(set: StudiedSet): Promise<Hardness> {
  const { study } = set;
  const metrics = await candidates(study);
  if (metrics.length === 0)
    return advised(
      `The data cannot say, because ${NO_METRICS}.`,
      'If they come from a benchmark, import its tasks',
      'breakpoint import problems FILE',
    );
  const { rows } = await correlate(study, metrics);
  const links = rows
    .filter((row): row is Link => row.second === 'solve_rate' && row.first !== row.second)
    .filter(({ n, spearman }) => n >= MIN_PROBLEMS && spearman !== null)
    .sort((a, b) => a.spearman_p - b.spearman_p || Math.abs(b.spearman) - Math.abs(a.spearman));
  const [closest] = links;
  if (!closest)
    return needsMoreProblems(
      set,
      `The data cannot say. That needs at least ${MIN_PROBLEMS} problems that have metrics and differ in their results.`,
    );
  const tried = counted(links.length, 'metric');
  const clear = clearAmong(links);
  const planned = await plannedMetrics(set);
  const best = clear[0] ?? clearAmong(links.filter(({ first }) => planned.includes(first)))[0];
  if (!best)
    return needsMoreProblems(
      set,
      `With ${counted(closest.n, 'problem')}, the data cannot say. The metric that goes most closely with the rate is ${closest.first}, with a rank correlation of ${correlationText(closest)}. As the best of ${tried}, that could be chance.`,
    );
  const evidence = clear.includes(best)
    ? `That is the clearest of ${tried}, and more than chance even after allowing for that choice.`
    : 'That is more than chance for the metric that the set was designed to test. There are too few problems to single out another metric.';
  const likeness = ({ first }: Link): number =>
    Math.abs(rows.find((row) => row.first === first && row.second === best.first)?.spearman ?? 1);
  const other = clear.find((link) => likeness(link) < MOST_ALIKE);
  const prior = links.find((link) => link.first === 'difficulty' && link !== best && link !== other);
  return {
    ...said(
      `Problems are harder if they have a ${direction(best)} ${explained(best.first)}.`,
      await lowAgainstHigh(study, metrics.find(({ name }) => name === best.first) as Expression),
      `Its rank correlation with the rate is ${correlationText(best)}. ${evidence}`,
      other !== undefined &&
        `A ${direction(other)} ${other.first} also goes with harder problems: ${correlationText(other)}.`,
      prior !== undefined &&
        `For the built-in score difficulty, the correlation is ${correlationText(prior)}.`,
    ),
    metric: best.first,
  };
}
