// Builds the design matrix of a regression from attempts, with one effect for each agent and standardised features.
import { sum } from '../core/collections.js';
import { counted, someNames } from '../core/wording.js';
import { numbersOf } from '../db/read.js';
import { type Design, emptyDesign } from '../stats/logistic.js';
import { addAt, deviation, isConstant, mean } from '../stats/moments.js';
import type { Reason } from '../stats/reason.js';
import { asNumber, type Expression } from './expressions.js';
import type { Notice } from './notices.js';
import { numberLevels, numberProblems, type StudiedProblem } from './responses.js';
import type { Study } from './study.js';

export const INTERACTIONS = ['none', 'features', 'agent'] as const;
export type Interactions = (typeof INTERACTIONS)[number];

export interface Coefficient {
  kind: 'agent' | 'feature' | 'level' | 'interaction';
  term: string;
  /** The agent that this effect or slope belongs to. Null if all agents share it. */
  agent: string | null;
  /** The feature's standard deviation. The coefficient is the effect of an increase by this amount. */
  per: number | null;
}

export interface RegressionModel {
  design: Design;
  coefficients: Coefficient[];
  problems: StudiedProblem[];
  /** Each row's problem. */
  problem: Float64Array;
}

type DesignColumn = Omit<Coefficient, 'agent'> & { values: Float64Array };

type DesignRows = [
  effect: Float64Array,
  problem: Float64Array,
  trials: Float64Array,
  successes: Float64Array,
  ...features: Float64Array[],
];

const MAX_COEFFICIENTS = 600;
const MAX_LEVELS = 40;

/** A text value is returned as its index in `levels`. */
async function readCells(
  study: Study,
  effects: Expression,
  features: readonly Expression[],
): Promise<{ all: DesignRows; agents: string[]; levels: string[][] }> {
  const [levels, values, joins]: [string[][], string[], string[]] = [[], [], []];
  for (const [at, feature] of [{ ...effects, kind: 'text' as const }, ...features].entries()) {
    const isText = feature.kind === 'text';
    levels.push(isText ? await numberLevels(study, feature.sql, `levels${at}`) : []);
    values.push(isText ? `levels${at}_number` : asNumber(feature));
    if (isText) joins.push(`LEFT JOIN levels${at} ON levels${at}_level = ${feature.sql}::VARCHAR`);
  }
  const cells = await numbersOf(
    study.index,
    `SELECT ${values[0]}, problem_number, count(y)::DOUBLE, sum(y)::DOUBLE, ${values.slice(1).join(', ')}
     FROM ${study.attempts()} JOIN numbered USING (problem_id) ${joins.join(' ')} WHERE y IS NOT NULL GROUP BY ALL ORDER BY ALL`,
  );
  return { all: cells as DesignRows, agents: levels[0] ?? [], levels: levels.slice(1) };
}

function columnsOf(
  { name, kind }: Expression,
  values: Float64Array,
  levels: string[],
): DesignColumn[] | Reason {
  if (isConstant(values)) return { reason: `${name} is constant` };
  if (kind !== 'text') {
    const [centre, per] = [mean(values), deviation(values)];
    return [{ kind: 'feature', term: name, per, values: values.map((value) => (value - centre) / per) }];
  }
  const counts = new Float64Array(levels.length);
  for (const level of values) addAt(counts, level, 1);
  const [common = 0, ...others] = [...counts.keys()]
    .filter((level) => counts[level])
    .sort((a, b) => (counts[b] as number) - (counts[a] as number));
  if (others.length >= MAX_LEVELS) return { reason: `${name} has more than ${MAX_LEVELS} values` };
  return others.map((level) => ({
    kind: 'level',
    term: `${name} = ${levels[level]} (against ${levels[common]})`,
    per: null,
    values: values.map((value) => Number(value === level)),
  }));
}

function products(columns: DesignColumn[]): DesignColumn[] {
  const numeric = columns.filter(({ kind }) => kind === 'feature');
  return numeric.flatMap((first, at) =>
    numeric.slice(at + 1).map((second) => ({
      kind: 'interaction' as const,
      term: `${first.term} × ${second.term}`,
      per: null,
      values: first.values.map((value, row) => value * (second.values[row] as number)),
    })),
  );
}

function rowsWhere(columns: DesignRows, keep: (row: number) => boolean): DesignRows {
  const kept = new Uint8Array(columns[0].length).map((_, row) => Number(keep(row)));
  return kept.includes(0)
    ? (columns.map((column) => column.filter((_, row) => kept[row])) as DesignRows)
    : columns;
}

/** Adds a notice to `notices` for any attempts or agents that it leaves out. */
export async function buildModel(
  study: Study,
  effects: Expression,
  features: readonly Expression[],
  interactions: Interactions,
  notices: Notice[],
): Promise<RegressionModel | Reason> {
  const leaveOut = (message: string): unknown => notices.push({ kind: 'left_out', message });
  const problems = await numberProblems(study);
  const { all, agents, levels } = await readCells(study, effects, features);
  const empty = features.find((_, at) => all[4 + at]?.every(Number.isNaN));
  if (empty) return { reason: `${empty.name} is NULL for every attempt` };
  const complete = rowsWhere(all, (row) => !all.some((column) => Number.isNaN(column[row])));
  const missing = sum(all[2]) - sum(complete[2]);
  if (missing) leaveOut(`${counted(missing, 'attempt')} left out, because a feature is NULL.`);

  const [tried, solved] = [new Float64Array(agents.length), new Float64Array(agents.length)];
  complete[0].forEach((agent, row) => {
    addAt(tried, agent, complete[2][row] as number);
    addAt(solved, agent, complete[3][row] as number);
  });
  const isMixed = agents.map((_, agent) => solved[agent] !== 0 && solved[agent] !== tried[agent]);
  const fitted = agents.filter((_, agent) => isMixed[agent]);
  if (complete[0].length === 0) return { reason: 'no attempt has every feature' };
  if (fitted.length === 0) return { reason: 'each agent solved everything or nothing' };
  const uniform = agents.filter((_, agent) => tried[agent] && !isMixed[agent]);
  if (uniform.length) leaveOut(`Left out for solving everything or nothing: ${someNames(uniform)}.`);
  const [agent, problem, trials, successes, ...values] = rowsWhere(
    complete,
    (row) => isMixed[complete[0][row] as number] === true,
  );

  const columns: DesignColumn[] = [];
  for (const [at, feature] of features.entries()) {
    const made = columnsOf(feature, values[at] as Float64Array, levels[at] ?? []);
    if ('reason' in made) return made;
    columns.push(...made);
  }
  if (interactions === 'features') columns.push(...products(columns));
  const owners = interactions === 'agent' ? fitted : [null];
  const coefficients: Coefficient[] = [
    ...fitted.map((name) => ({ kind: 'agent' as const, term: effects.name, agent: name, per: null })),
    ...owners.flatMap((owner) => columns.map(({ kind, term, per }) => ({ kind, term, agent: owner, per }))),
  ];
  if (coefficients.length > MAX_COEFFICIENTS)
    return {
      reason: `the regression would have ${coefficients.length} coefficients, and the limit is ${MAX_COEFFICIENTS}`,
    };

  const design = emptyDesign(coefficients.length, 1 + columns.length, trials, successes);
  const places = agents.map((name) => fitted.indexOf(name));
  agent.forEach((number, row) => {
    const [place, start] = [places[number] as number, row * design.width];
    design.columns[start] = place;
    design.values[start] = 1;
    columns.forEach((column, at) => {
      design.columns[start + 1 + at] =
        fitted.length + (interactions === 'agent' ? place * columns.length : 0) + at;
      design.values[start + 1 + at] = column.values[row] as number;
    });
  });
  return { design, coefficients, problems, problem };
}
