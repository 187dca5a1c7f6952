// The speed of stats, calibrate, sql and report, as whole commands. The first three use the 67,000 real responses
// where BREAKPOINT_REFERENCE_DATA names them. Argument: the simulated attempts for the report. Default: a million.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../src/core/package.js';
import { describeMachine, printTable } from '../engine/setup.js';
import { watch } from '../engine/watch.js';
import { asCsv, type Simulation, simulate } from './simulated.js';

const folder = packagePath('.cache', 'bench', 'studies');
const agents = (count: number): string[] => Array.from({ length: count }, (_, at) => `simulated-${at}`);

/** The median of several runs, and their greatest memory. */
async function timed(what: string, workspace: string, args: string[], repeats = 5): Promise<object> {
  const runs = [];
  for (let run = 0; run < repeats; run++)
    runs.push(
      await watch(process.execPath, [packagePath('dist/cli/main.js'), ...args, '--workspace', workspace]),
    );
  const seconds = runs.map((run) => run.seconds).sort((a, b) => a - b)[repeats >> 1];
  return {
    command: what,
    seconds,
    'peak MB': Math.round(Math.max(...runs.map(({ peakMb }) => peakMb))) || null,
  };
}

function written(name: string, simulation: Simulation): string {
  const path = join(folder, `${name}.csv`);
  if (!existsSync(path)) writeFileSync(path, asCsv([...simulate(simulation)]));
  return path;
}

export async function run([given = '1000000']: string[]): Promise<void> {
  describeMachine();
  mkdirSync(folder, { recursive: true });
  const data = process.env.BREAKPOINT_REFERENCE_DATA;
  if (!data) console.log('BREAKPOINT_REFERENCE_DATA is not set, so the 67,000 responses are simulated.\n');
  const matrix = data
    ? join(data, 'swebench/verified_matrix.csv')
    : written('matrix', { agents: agents(134), problems: 500, repos: 12 });
  const [small, large] = [join(folder, 'matrix'), join(folder, given)];
  rmSync(small, { recursive: true, force: true });
  const rows = [
    await timed('import results, 67,000', small, ['import', 'results', matrix], 1),
    await timed('sql, a count by agent', small, ['sql', 'SELECT agent, count(*) FROM results GROUP BY 1']),
    await timed('stats', small, ['stats']),
    await timed('calibrate', small, ['calibrate'], 3),
  ];
  // Ten agents at two budgets with two samples, so that nearly every figure is drawn. It is kept between runs.
  const simulation = {
    agents: agents(10),
    problems: Number(given) / 40,
    repos: 30,
    budgets: [4, 8],
    samples: 2,
  };
  const file = written(given, simulation);
  if (!existsSync(large))
    rows.push(await timed(`import results, ${given}`, large, ['import', 'results', file], 1));
  rows.push(
    await timed(`stats, ${given}`, large, ['stats'], 1),
    await timed(`report, ${given}`, large, ['report'], 1),
  );
  printTable(rows);
}
