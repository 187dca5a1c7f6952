// The tables of `stats` that are rates by group: solve rate, pass@k, and solved by submission.
import { checkWhole } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import type { Value } from '../core/table.js';
import { counted } from '../core/wording.js';
import { sqlName } from '../db/connection.js';
import type { Rate } from '../stats/rate.js';
import { binsAtEdges, quantileBins } from './bins.js';
import { coverageOf, mustSplitMethods, unevenNotice, variesWithin } from './coverage.js';
import { asNumber, type Expression, expressionsIn, splitList } from './expressions.js';
import { type Notice, type NoticeIf, noticesOf } from './notices.js';
import {
  type Bounds,
  boundsOf,
  type Counts,
  type GroupRate,
  type RateGroup,
  ratesBy,
  withBounds,
} from './rates.js';
import { mostSubmissions, passAt, solvedBy, stepsUpTo, tooFewSamples, usualSamples } from './repeated.js';
import { CONFIGURATION } from './solvers.js';
import { checkCountable, type Study } from './study.js';

export interface GroupOptions {
  /** Columns or SQL expressions, or `all` for one group. Default: run, agent and mode. */
  by?: readonly string[] | undefined;
  /** The number of quantile bins for each numeric column in `by`. Default: 5 for a column with more than 12 values. */
  bins?: number | undefined;
  /** Bin edges to use instead of quantiles. `by` must then have exactly one numeric column. */
  edges?: readonly number[] | undefined;
}

/** The values that identify the group, under the names in `by`, followed by the group's counts and rates. */
export type RateRow = Record<string, Value> & Counts & Rate & Partial<Bounds>;

export interface RateTable {
  by: string[];
  rows: RateRow[];
  /** Present if `rate` is the mean of a score. It is the name of that mean. */
  score?: string;
  /** Present if the rates use the sampling weights. */
  weighted?: true;
  notices: Notice[];
}

interface GroupKey {
  name: string;
  sql: string;
  bins?: { label: string }[];
}

const MAX_UNBINNED = 12;
const RESULT_COLUMNS =
  /^(attempts|graded|errors|flaky|counted|solved|flagged|problems|repos|rate|(clustered_)?(low|high)|lowest|highest|reason|k|submission)$/;

async function keyOf(study: Study, expression: Expression, { bins, edges }: GroupOptions): Promise<GroupKey> {
  const name = RESULT_COLUMNS.test(expression.name) ? `by_${expression.name}` : expression.name;
  if (expression.kind !== 'number') return { name, sql: expression.sql };
  if (edges) return { name, ...binsAtEdges(asNumber(expression), edges) };
  const binning = await quantileBins(study, asNumber(expression), bins ?? 5);
  return bins === undefined && binning.distinct <= MAX_UNBINNED
    ? { name, sql: asNumber(expression) }
    : { name, ...binning };
}

const AGENT_COLUMNS = ['run', 'agent', 'solver', 'solver_series'];

/**
 * The extra grouping columns that a table needs, so that no row pools solvers or sets that cover different problems.
 */
async function missingKeys(study: Study, keys: GroupKey[]): Promise<GroupKey[]> {
  const wanted = [
    ...(study.isEven || study.isPooled ? [] : ['solver', 'set_name']),
    // Each set has its own pool, so weights from two sets cannot be added.
    ...(study.isWeighted ? ['set_name'] : []),
    ...((await mustSplitMethods(study, keys)) ? ['method'] : []),
  ];
  // Ignore metrics here. Grouping by a metric may happen to separate the solvers, but a reader could not see that.
  const agentKeys = keys.some(({ name }) => AGENT_COLUMNS.includes(name))
    ? [...AGENT_COLUMNS, ...CONFIGURATION]
    : [];
  const known = keys
    .map(({ name }) => name)
    .filter((name) => [...agentKeys, 'set_name', 'method'].includes(name));
  const added: string[] = [];
  for (const name of wanted) {
    const by = name === 'solver' && agentKeys.length === 0 ? [] : [...known, ...added];
    if (await variesWithin(study, by, name)) added.push(name);
  }
  return added.map((name) => ({ name, sql: sqlName(name) }));
}

class RateGrouping {
  readonly by: string[];
  /** Whether to include oracle and noop. They get their own rows, and are never pooled with other agents. */
  readonly checks: boolean;

  constructor(
    readonly study: Study,
    readonly keys: GroupKey[],
    readonly wantsChecks: boolean,
    readonly namesAgents: boolean,
  ) {
    this.by = keys.map(({ sql }) => sql);
    this.checks = wantsChecks && namesAgents;
  }

  static async of(study: Study, options: GroupOptions & { checks?: boolean }): Promise<RateGrouping> {
    const { bins, edges } = options;
    const names = splitList(options.by ?? ['run', 'agent', 'mode']).filter(
      (name) => name.toLowerCase() !== 'all',
    );
    const expressions = await expressionsIn(study, names, '--by');
    const numeric = expressions.filter(({ kind }) => kind === 'number').length;
    if (checkWhole(bins, '--bins') !== undefined && (numeric === 0 || edges))
      throw new InputError(
        '--bins needs a numeric column in --by, such as --by run,harmonic. It cannot be combined with --edges.',
      );
    if (
      edges &&
      (numeric !== 1 ||
        edges.length === 0 ||
        !edges.every((edge, at) => Number.isFinite(edge) && edge > (edges[at - 1] ?? -Infinity)))
    )
      throw new InputError(
        '--edges needs numbers in increasing order, and exactly one numeric column in --by, such as --by code_line_count --edges 5,20.',
      );
    const keys: GroupKey[] = [];
    for (const expression of expressions) keys.push(await keyOf(study, expression, options));
    const namesAgents = keys.some(({ name }) => AGENT_COLUMNS.includes(name));
    keys.unshift(...(await missingKeys(study, keys)));
    return new RateGrouping(study, keys, options.checks ?? true, namesAgents);
  }

  rates(measures: string[]): Promise<RateGroup[]> {
    return ratesBy(this.study, { by: this.by, measures, checks: this.checks });
  }

  row(group: RateGroup, { cells: _, ...rate }: GroupRate, step: Record<string, number> = {}): RateRow {
    const labels = this.keys.map(({ name, bins }, at) => {
      const value = group.keys[at] ?? null;
      return [name, bins && value !== null ? bins[value as number]?.label : value];
    });
    return { ...Object.fromEntries(labels), ...step, ...group.counts, ...rate };
  }

  table(rows: RateRow[], ...more: NoticeIf[]): RateTable {
    const dropsChecks = this.wantsChecks && !this.checks && this.study.hasChecks && this.study.hasAgents;
    const notices = noticesOf(
      ['left_out', dropsChecks && 'The checks oracle and noop are left out.'],
      ...more,
    );
    const { isScored, isWeighted, rateName } = this.study;
    return {
      by: this.keys.map(({ name }) => name),
      rows,
      ...(isScored && { score: rateName }),
      ...(isWeighted && { weighted: true }),
      notices,
    };
  }
}

export async function solveRates(study: Study, options: GroupOptions): Promise<RateTable> {
  const grouping = await RateGrouping.of(study, options);
  const rows = (await grouping.rates(withBounds(study))).map(
    (group): RateRow => ({ ...grouping.row(group, group.rates[0]), ...boundsOf(group) }),
  );
  return grouping.table(rows, [
    'samples',
    !study.isWeighted &&
      !study.isScored &&
      rows.some(({ rate, solved, counted }) => rate !== null && Math.abs(rate - solved / counted) > 1e-9) &&
      "Problems have unequal numbers of samples. A rate is the mean of each agent's mean on each problem.",
  ]);
}

/**
 * Within a group, every k uses the same problems, so that the rates can be compared. These are the problems that have
 * enough samples for the largest k. Unless the user gives the values of k, we stop before a k that would leave out more
 * than half of the problems.
 */
export async function passRates(
  study: Study,
  options: GroupOptions & { checks?: boolean },
  given: readonly number[],
): Promise<RateTable> {
  checkCountable(study, 'pass@k');
  const grouping = await RateGrouping.of(study, options);
  const wanted = given.length ? given : stepsUpTo(await usualSamples(study, grouping.by, grouping.checks));
  const ks = [...new Set(wanted.map((k) => checkWhole(k, '--pass-at')))].sort((a, b) => a - b);
  if (study.isEven && !study.isPooled && !grouping.namesAgents) {
    // Even if every solver tried every problem, the problems with enough samples may differ between solvers.
    const cells = `(SELECT solver, set_name, problem_id, count(y) AS samples FROM ${study.attempts({ per: ['set_name'] })} GROUP BY ALL)`;
    const coverage = await coverageOf(study.index, cells, `samples >= ${ks.at(-1)}`);
    if (!coverage.isEven) {
      const table = await passRates({ ...study, isEven: false }, options, given);
      return { ...table, notices: [unevenNotice(coverage, false), ...table.notices] };
    }
  }
  const own = await grouping.rates(['avg(y)', ...ks.map((k) => passAt(k, k))]);
  const reach = own.map((group) => {
    const least = given.length ? 1 : group.rates[0].cells / 2;
    return ks.findLast((_, at) => (group.rates[at + 1]?.cells ?? 0) >= least) ?? 1;
  });
  const shared = new Map<number, RateGroup[]>();
  for (const least of new Set(reach))
    shared.set(least, await grouping.rates(ks.map((k) => (k > least ? 'NULL::DOUBLE' : passAt(k, least)))));
  let leftOut = 0;
  const rows = own.flatMap((whole, number) => {
    const group = shared.get(reach[number] as number)?.[number] as RateGroup;
    if (group.rates[0].cells) leftOut += whole.rates[0].cells - group.rates[0].cells;
    return group.rates.map((rate, at) => {
      const k = ks[at] as number;
      const reason = tooFewSamples(k, whole.rates[at + 1]?.cells ?? 0);
      return grouping.row(group, rate.cells ? rate : { ...rate, reason }, { k });
    });
  });
  return grouping.table(rows, [
    'samples',
    leftOut !== 0 &&
      `${counted(leftOut, 'pair')} of agent and problem left out, because the number of samples is below the largest k.`,
  ]);
}

export async function submissionRates(
  study: Study,
  options: GroupOptions,
  given: readonly number[],
): Promise<RateTable> {
  checkCountable(study, 'A rate by submission');
  const grouping = await RateGrouping.of(study, options);
  const steps = given.length
    ? given.map((n) => checkWhole(n, '--by-submission'))
    : stepsUpTo(Math.max(1, await mostSubmissions(study)));
  const reason = 'no submissions are recorded, or the results do not say which submission succeeded';
  const rows = (await grouping.rates(await solvedBy(study, steps))).flatMap((group) =>
    group.rates.map((rate, at) =>
      grouping.row(group, rate.cells ? rate : { ...rate, reason }, { submission: steps[at] as number }),
    ),
  );
  return grouping.table(rows);
}
