// How well does `eval --adaptive` estimate the solve rates of 134 real agents on SWE-bench Verified?
// Argument: the number of problems to attempt. Default: 50.

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, sum } from '../../../src/core/collections.js';
import { packagePath } from '../../../src/core/package.js';
import { seededOrder } from '../../../src/core/random.js';
import { withScratchFolder } from '../../../src/core/scratch.js';
import { AdaptiveTest, type Estimate, lookUp } from '../../../src/difficulty/adaptive.js';
import {
  type KnownDifficulty,
  knownDifficulties,
  ofSolvers,
} from '../../../src/difficulty/known-difficulty.js';
import type { Responses } from '../../../src/difficulty/responses.js';
import { generator } from '../../../src/stats/generator.js';
import { wilson } from '../../../src/stats/wilson.js';
import { printTable } from '../engine/setup.js';

type Outcomes = Map<string, number>;
type Trial = { estimate: Estimate; truth: number };

const RANDOM_SEEDS = 10;
const rateOf = (outcomes: Outcomes): number => sum(outcomes.values()) / outcomes.size;

function responsesOf(ids: string[], agents: Outcomes[]): Responses {
  const successes = Float64Array.from(ids.flatMap((id) => agents.map((own) => own.get(id) as number)));
  return {
    solvers: agents.length,
    problems: ids.length,
    starts: Int32Array.from({ length: ids.length + 1 }, (_, at) => at * agents.length),
    solver: Int32Array.from(successes, (_, cell) => cell % agents.length),
    trials: successes.map(() => 1),
    successes,
  };
}

/** With several attempts in flight, the oldest one ends first. */
function adaptive(known: KnownDifficulty[], outcomes: Outcomes, count: number, inFlight = 1): Trial {
  const test = new AdaptiveTest(known);
  if (inFlight === 1) lookUp(test, count, (id) => outcomes.get(id));
  else {
    const running: string[] = [];
    for (let left = count; left > 0 || running.length > 0; ) {
      const id = left > 0 && running.length < inFlight ? test.best() : undefined;
      if (id === undefined) {
        const oldest = running.shift() as string;
        test.finish(oldest, outcomes.get(oldest));
      } else {
        test.start(id);
        running.push(id);
        left--;
      }
    }
  }
  return { estimate: test.estimate() as Estimate, truth: rateOf(outcomes) };
}

function randomSamples(agent: string, outcomes: Outcomes, count: number): Trial[] {
  return Array.from({ length: RANDOM_SEEDS }, (_, seed) => {
    const sample = seededOrder([...outcomes], seed, ([id]) => `${agent} ${id}`).slice(0, count);
    const rate = rateOf(new Map(sample));
    return { estimate: { rate, ...wilson(rate, count) }, truth: rateOf(outcomes) };
  });
}

function summary(name: string, trials: Trial[]): Record<string, string | number> {
  const points = (of: (trial: Trial) => number, digits = 2): string =>
    ((100 * sum(trials.map(of))) / trials.length).toFixed(digits);
  return {
    case: name,
    estimates: trials.length,
    'mean error': points(({ estimate, truth }) => Math.abs(estimate.rate - truth)),
    bias: points(({ estimate, truth }) => estimate.rate - truth),
    'covered, %': points(({ estimate: { low, high }, truth }) => Number(low <= truth && truth <= high), 1),
    width: points(({ estimate }) => estimate.high - estimate.low, 1),
  };
}

/** Replays one agent through the command line, in a workspace that holds every agent's results. */
function throughCli(matrix: string, lines: string[], count: number): Promise<Estimate> {
  return withScratchFolder(async (folder) => {
    const command = (...args: string[]): string =>
      execFileSync(
        process.execPath,
        [packagePath('dist/cli/main.js'), ...args, '--json', '--workspace', join(folder, 'workspace')],
        { encoding: 'utf8' },
      );
    const file = join(folder, 'one.csv');
    writeFileSync(file, lines.join('\n'));
    command('import', 'results', matrix, '--set', 'verified');
    return JSON.parse(command('eval', 'verified', '--agent', `replay:${file}`, '--adaptive', `${count}`))
      .estimate;
  });
}

export async function run([given = '50']: string[]): Promise<void> {
  const data = process.env.BREAKPOINT_REFERENCE_DATA;
  if (!data)
    return console.log('Skipped: BREAKPOINT_REFERENCE_DATA does not name the folder of the real results.');
  const count = Number(given);
  const matrix = join(data, 'swebench', 'verified_matrix.csv');
  const [header = '', ...lines] = readFileSync(matrix, 'utf8').trim().split(/\r?\n/);
  const byAgent = groupBy(lines, (line) => line.split(',')[0] as string);
  // A name starts with a date, so this puts the oldest agent first.
  const agents = [...byAgent.keys()].sort().map((name, at) => {
    const cells = (byAgent.get(name) ?? []).map((line) => line.split(','));
    return { name, at, outcomes: new Map(cells.map(([, id, solved]) => [id as string, Number(solved)])) };
  });
  const ids = [...(agents[0]?.outcomes.keys() ?? [])].sort();
  const all = responsesOf(
    ids,
    agents.map(({ outcomes }) => outcomes),
  );
  const knowing = (list: typeof agents, isKept: (other: number, own: number) => boolean) =>
    list.map((one) => ({
      ...one,
      known: knownDifficulties(
        one.name,
        ids,
        ofSolvers(all, (other) => isKept(other, one.at)),
      ),
    }));
  type Cases = ReturnType<typeof knowing>;
  const tried = (cases: Cases, inFlight = 1): Trial[] =>
    cases.map(({ known, outcomes }) => adaptive(known, outcomes, count, inFlight));
  const atRandom = (cases: Cases): Trial[] =>
    cases.flatMap(({ name, outcomes }) => randomSamples(name, outcomes, count));

  const older = agents.length - Math.round(agents.length / 3);
  const leftOut = knowing(agents, (other, own) => other !== own);
  const newest = knowing(agents.slice(older), (other) => other < older);
  const few = (others: number): Cases =>
    knowing(agents, (other, own) =>
      Array.from({ length: others }, (_, step) => (own + 37 * (step + 1)) % agents.length).includes(other),
    );
  const random = generator(0);
  const changed = (change: (outcomes: Outcomes, solved: number) => boolean): Cases =>
    leftOut.map((one) => ({
      ...one,
      outcomes: new Map([...one.outcomes].map(([id, solved]) => [id, Number(change(one.outcomes, solved))])),
    }));
  const main = tried(leftOut);
  printTable([
    summary('Leaving one agent out', main),
    summary('  a random sample', atRandom(leftOut)),
    summary('The newest third from the rest', tried(newest)),
    summary('  a random sample', atRandom(newest)),
    summary('Leaving one out, 8 attempts in flight', tried(leftOut, 8)),
    summary('Only 3 other agents', tried(few(3))),
    summary('Only 1 other agent', tried(few(1))),
    summary('No other agent', tried(few(0))),
    summary(
      'Agents that lose 10% of their solves at random',
      tried(changed((_, solved) => solved === 1 && random() > 0.1)),
    ),
    summary(
      'Agents that lose 30% of their solves at random',
      tried(changed((_, solved) => solved === 1 && random() > 0.3)),
    ),
    summary('Agents that ignore difficulty', tried(changed((own) => random() < rateOf(own)))),
  ]);

  const { name } = agents.at(-1) as (typeof agents)[number];
  const here = main.at(-1)?.estimate as Estimate;
  const there = await throughCli(matrix, [header, ...(byAgent.get(name) ?? [])], count);
  printTable([
    { [name]: 'this benchmark', ...here },
    { [name]: 'the command line', ...there },
  ]);
  if ((['rate', 'low', 'high'] as const).some((key) => Math.abs(here[key] - there[key]) > 1e-9))
    throw new Error('The command line gave another estimate than the benchmark.');
}
