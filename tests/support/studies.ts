import { writeFileSync } from 'node:fs';
import { asCsv } from '../../scripts/bench/studies/simulated.js';
import {
  type ImportResultsOptions,
  importResults,
  type StatsOptions,
  type StatsResult,
  stats,
} from '../../src/index.js';
import { newPath } from './folders.js';

type Row = Record<string, string | number | boolean | null>;

export function fileOf(content: string | Buffer | Row[], name = 'results.csv'): string {
  const path = newPath(name);
  writeFileSync(path, Array.isArray(content) ? asCsv(content) : content);
  return path;
}

/** A new workspace that holds these results. */
export async function workspaceOf(
  content: string | Buffer | Row[],
  options: Partial<ImportResultsOptions> = {},
): Promise<string> {
  const workspace = newPath();
  await importResults({ workspace, files: [fileOf(content)], ...options });
  return workspace;
}

/** One agent's outcomes on p0, p1 and so on: 1, 0, or e for an error. */
export const outcomes = (agent: string, marks: string, more: (at: number) => Row = () => ({})): Row[] =>
  [...marks].map((mark, at) => ({
    agent,
    problem_id: `p${at}`,
    solved: mark === 'e' ? 'error' : mark,
    ...more(at),
  }));

export const statsOf = async <Kind extends StatsResult['kind'] = 'solve_rate'>(
  workspace: string,
  options: StatsOptions = {},
) => (await stats({ workspace, ...options })) as StatsResult & { kind: Kind };
