// Simulated attempts with known effects, for tests and benchmarks. They are no agent's results.
import { toCsv } from '../../../src/core/csv.js';
import { logistic } from '../../../src/stats/distributions.js';
import { generator } from '../../../src/stats/generator.js';

export interface Simulation {
  agents: string[];
  problems: number;
  repos: number;
  samples?: number;
  /** Budgets of test runs, each of which every agent is run at. */
  budgets?: number[];
  modes?: string[];
  seed?: number;
}

export type SimulatedRow = Record<string, string | number | boolean | null> & {
  agent: string;
  problem_id: string;
  solved: boolean;
};

export function normals(random: () => number): () => number {
  return () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
}

function* simulatedProblems({
  problems,
  repos,
  seed = 0,
}: Simulation): Generator<{ hardness: number; features: Record<string, string | number> }> {
  const random = generator(seed);
  const normal = normals(random);
  const effects = Array.from({ length: repos }, () => 0.4 * normal());
  for (let number = 0; number < problems; number++) {
    const [repo, size, reach] = [Math.floor(repos * random() ** 1.5), normal(), normal()];
    const lines = Math.max(2, Math.round(Math.exp(2.5 + 0.8 * size)));
    const callees = Math.max(0, Math.round(1 + 1.5 * (0.6 * size + 0.8 * reach)));
    const corruptions = 1 + Math.floor(4 * random() ** 2);
    const features = {
      problem_id: `p${String(number).padStart(6, '0')}`,
      repo: `repo-${repo}`,
      n_corruptions: corruptions,
      code_line_count: lines,
      cyclomatic: 1 + Math.floor(lines * 0.4 * random()),
      halstead_volume: Math.round(lines * 90 * random()) / 10,
      in_degree: Math.floor(-2 * Math.log(random())),
      out_degree: callees,
      harmonic: Number((callees * 0.01 * (0.5 + random())).toFixed(5)),
      failing_tests: 2 + Math.floor(-10 * Math.log(random())),
    };
    yield {
      features,
      hardness:
        0.8 * size + 0.15 * callees + 0.6 * (corruptions - 2) + (effects[repo] as number) + 0.7 * normal(),
    };
  }
}

/** Size, reach and the number of corruptions make a problem harder, and later agents are stronger and more expensive. */
export function* simulate(simulation: Simulation): Generator<SimulatedRow> {
  const { agents, samples = 1, budgets = [4], modes = ['discovery'], seed = 0 } = simulation;
  const random = generator(seed + 1);
  const settings = modes.flatMap((mode) => budgets.map((test_budget) => ({ mode, test_budget })));
  for (const { hardness, features } of simulatedProblems(simulation)) {
    for (const [rank, agent] of agents.entries()) {
      const ability = -1 + (2 * (rank + 0.5)) / agents.length;
      for (const { mode, test_budget } of settings) {
        for (let sample = 0; sample < samples; sample++) {
          const solved =
            random() <
            logistic(
              ability + 0.5 * Math.log2(test_budget / 4) + (mode === 'discovery' ? 0 : 0.8) - hardness,
            );
          const submissions = solved ? 1 + Math.floor(test_budget * random() ** 2) : test_budget;
          const output_tokens = Math.round(400 * submissions * (1 + rank / 4) * (0.5 + random()));
          yield {
            ...features,
            problem_id: features.problem_id as string,
            agent,
            run: settings.length > 1 ? `${agent} ${mode} ${test_budget}` : agent,
            mode,
            test_budget,
            sample,
            solved,
            right_function: solved || random() < 0.2 + 0.1 * ((rank * 7) % 5),
            submissions,
            solved_at_submission: solved ? submissions : null,
            output_tokens,
            cost: Number((output_tokens * 2e-6 * (1 + ((rank * 5) % 7)) * Math.exp(ability)).toFixed(6)),
          };
        }
      }
    }
  }
}

export const asCsv = (rows: Record<string, SimulatedRow[string]>[]): string =>
  toCsv({ columns: Object.keys(rows[0] ?? {}), rows });
