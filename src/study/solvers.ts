// A solver is an agent in one configuration. Its name is the agent's name, followed by the settings that differ between
// the agent's runs.
import { groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { someNames } from '../core/wording.js';
import { sqlString } from '../db/connection.js';
import { rowsOf } from '../db/read.js';
import { AGENT_SETTINGS } from '../schema/run.js';
import { normalTail } from '../stats/distributions.js';
import type { Relation } from './expressions.js';
import type { Notice } from './notices.js';

export interface Solver {
  solver: string;
  agent: string;
  runs: string[];
}

export interface SolverNames {
  /** SQL for the name, which leaves out the given settings. */
  sql(without?: readonly string[]): string;
  /** Every solver of the workspace, so that a name or a colour does not depend on a filter. */
  all: Solver[];
  notices: Notice[];
}

/** The columns of `results` that distinguish the solvers of one agent. */
export const CONFIGURATION: string[] = ['mode', ...Object.keys(AGENT_SETTINGS), 'prompts'];

/**
 * SQL for a setting's value as we print it. Instructions may fill pages, so we show their first words, after a hash
 * that keeps apart two texts with the same start.
 */
export const shownSetting = (name: string): string =>
  name === 'instructions'
    ? `left(sha256(instructions), 6) || rtrim(' ' || regexp_extract(
        trim(regexp_replace(left(instructions, 200), '[^\\pL\\pM\\pN]+', ' ', 'g')) || ' ', '^.{1,24} |^.{0,24}'))`
    : name;

const WORDING: Record<string, string> = {
  mode: 'mode',
  max_iterations: "max_iterations || ' calls'",
  test_budget: "test_budget || CASE test_budget WHEN 1 THEN ' test run' ELSE ' test runs' END",
};

const kindsOf = (rows: Record<string, unknown>[], settings: string[]): number =>
  new Set(rows.map((row) => JSON.stringify(settings.map((name) => row[name])))).size;

/**
 * An imported file may omit the setting that distinguishes two agents. We treat runs with the same agent name as one
 * solver, unless their results differ significantly. Returns the agents whose runs do differ.
 */
async function agentsOfUnlikeRuns({ index }: Relation): Promise<string[]> {
  const same = ['agent', ...CONFIGURATION].join(', ');
  const repeated = await rowsOf(
    index,
    `SELECT 1 FROM configurations WHERE is_imported GROUP BY ${same} HAVING count(*) > 1`,
  );
  if (repeated.length === 0) return [];
  const runs = await rowsOf<{ agent: string; z: number | null; runs: number }>(
    index,
    `WITH cells AS (
       SELECT agent, run, avg(solved::INT) AS own, own - (sum(own) OVER alike - own) / nullif(count(*) OVER alike - 1, 0) AS gap
       FROM results WHERE is_imported AND solved IS NOT NULL GROUP BY ${same}, run, problem_id WINDOW alike AS (PARTITION BY ${same}, problem_id)
     )
     SELECT agent, abs(sum(gap)) / nullif(sqrt(sum(gap * gap)), 0) AS z, count(*) OVER (PARTITION BY agent) AS runs FROM cells GROUP BY agent, run`,
  );
  // A paired test of each run against the others, at the 1% level for all of an agent's runs together.
  const unlike = runs.filter(({ z, runs }) => z !== null && 2 * normalTail(z) * (runs - 1) < 0.01);
  return [...new Set(unlike.map(({ agent }) => agent))].sort();
}

export async function solverNames(results: Relation): Promise<SolverNames> {
  const { index } = results;
  await index.run(
    `CREATE OR REPLACE TEMP TABLE configurations AS SELECT DISTINCT run, agent, is_imported, ${CONFIGURATION.join(', ')} FROM results`,
  );
  const rows = await rowsOf<Record<string, unknown> & { agent: string }>(index, 'FROM configurations');
  const byAgent = [...groupBy(rows, ({ agent }) => agent)];
  const parts = CONFIGURATION.flatMap((name, at) => {
    // To keep the name short, skip a setting that earlier settings determine, as the mode determines the prompts.
    const earlier = name in WORDING ? [] : CONFIGURATION.slice(0, at);
    const varying = byAgent.filter(([, own]) => kindsOf(own, [...earlier, name]) > kindsOf(own, earlier));
    const agents = varying.map(([agent]) => sqlString(agent)).join(', ');
    const wording =
      WORDING[name] ??
      `'${name.replaceAll('_', ' ')} ' || ${name === 'harness' || name === 'prompts' ? `left(${name}, 8)` : shownSetting(name)}`;
    return varying.length ? [{ name, sql: `CASE WHEN agent IN (${agents}) THEN ${wording} END` }] : [];
  });
  const unlike = await agentsOfUnlikeRuns(results);
  if (unlike.length)
    parts.push({
      name: 'run',
      sql: `CASE WHEN is_imported AND agent IN (${unlike.map(sqlString).join(', ')}) THEN 'run ' || run END`,
    });
  const sql = (without: readonly string[] = []): string => {
    const shown = parts.filter(({ name }) => !without.includes(name)).map((part) => part.sql);
    return shown.length
      ? `agent || coalesce(' (' || nullif(concat_ws(', ', ${shown.join(', ')}), '') || ')', '')`
      : 'agent';
  };
  const all = await rowsOf<Solver>(
    index,
    `SELECT ${sql()} AS solver, agent, list(DISTINCT run ORDER BY run) AS runs FROM configurations GROUP BY ALL
     ORDER BY agent, min(mode), min(test_budget), min(max_iterations), solver`,
  );
  const message = `The imported runs of ${someNames(unlike)} differ by more than chance, so each run is treated as a separate solver.`;
  return { sql, all, notices: unlike.length ? [{ kind: 'settings', message }] : [] };
}

/** Looks up a name that the user gave, first as a run, then as a solver, and then as an agent. `replay:` may be left out. */
export function resolveName<T extends Solver>(
  solvers: readonly T[],
  name: string,
): { column: 'run' | 'solver' | 'agent'; found: T[] } {
  for (const column of ['run', 'solver', 'agent'] as const) {
    const found = solvers.filter((solver) =>
      column === 'run' ? solver.runs.includes(name) : solver[column] === name,
    );
    if (found.length) return { column, found };
  }
  if (solvers.some(({ agent }) => agent === `replay:${name}`)) return resolveName(solvers, `replay:${name}`);
  const known = [...new Set(solvers.flatMap(({ runs, agent }) => [...runs, agent]))];
  const near = known.filter((other) => other.toLowerCase().includes(name.toLowerCase()));
  throw new InputError(
    `There is no run or agent named ${JSON.stringify(name)}. Use one of: ${someNames(near.length ? near : known)}.`,
  );
}
