// The ranking against scipy and statsmodels, against the truth of a simulation, and on real results.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/core/package.js';
import { importResults, type RankResult, rank } from '../../src/index.js';
import { logistic } from '../../src/stats/distributions.js';
import { generator } from '../../src/stats/generator.js';
import { rankScores } from '../../src/stats/rank-intervals.js';
import { newPath } from '../support/folders.js';
import { workspaceOf } from '../support/studies.js';

const python = process.env.BREAKPOINT_TOOLS_PYTHON;
const data = process.env.BREAKPOINT_REFERENCE_DATA;
const REASON = 'BREAKPOINT_TOOLS_PYTHON does not name a Python with scipy and statsmodels';
if (!python && process.env.CI) throw new Error(REASON);

/** Each agent's outcomes, by problem and then by sample. A higher ability gives a higher true rate. */
function draw(random: () => number, abilities: number[], problems: number, samples: number): number[][][] {
  const difficulties = Array.from({ length: problems }, () => 4 * random() - 2);
  return abilities.map((ability) =>
    difficulties.map((difficulty) =>
      Array.from({ length: samples }, () => Number(random() < logistic(ability - difficulty))),
    ),
  );
}

const meansOf = (outcomes: number[][]): number[] =>
  outcomes.map((own) => own.filter(Boolean).length / own.length);

test('p-values, their correction and the ranks agree with scipy and statsmodels', async (context) => {
  if (!python) return context.skip(REASON);
  const random = generator(3);
  const studies = [draw(random, [-1, -0.4, 0, 0, 0.5, 1.5], 120, 1), draw(random, [-3, 0, 3], 12, 4)];
  const input = JSON.stringify(
    studies.map((agents) => Object.fromEntries(agents.map((own, at) => [`a${at}`, meansOf(own)]))),
  );
  const theirs = JSON.parse(
    execFileSync(python, [packagePath('scripts/bench/studies/reference_ranking.py')], { input }).toString(),
  );
  const workspace = await workspaceOf(
    studies.flatMap((agents, study) =>
      agents.flatMap((own, at) =>
        own.flatMap((samples, problem) =>
          samples.map((solved, sample) => ({
            agent: `a${at}`,
            problem_id: `s${study}-${problem}`,
            sample,
            solved,
          })),
        ),
      ),
    ),
  );
  for (const [study, { pairs, ranks }] of theirs.entries()) {
    const { ranking, pairwise } = await rank({
      workspace,
      all: true,
      where: `problem_id LIKE 's${study}-%'`,
    });
    expect(
      Object.fromEntries(ranking.map((one) => [one.name, [one.rank, one.rank_low, one.rank_high]])),
    ).toEqual(ranks);
    expect(pairwise).toHaveLength(Object.keys(pairs).length);
    expect(pairwise.some(({ significant }) => significant)).toBe(true);
    for (const { a, b, p, p_holm } of pairwise) {
      const [plain, adjusted] = pairs[[a, b].sort().join(' ')];
      expect([p / plain, p_holm / adjusted]).toEqual([expect.closeTo(1, 8), expect.closeTo(1, 8)]);
    }
  }
});

test.each([
  ['equal', [0, 0, 0, 0, 0], 1],
  ['in two tied groups', [0, 0, 0, 2, 2], 1],
  ['close, with three samples', [0, 0.01, 0.02, 0.03], 3],
])('the rank intervals cover every true rank at once, for agents that are %s', (_, abilities, samples) => {
  const random = generator(11);
  const trials = Array.from({ length: 300 }, () =>
    rankScores(draw(random, abilities, 80, samples).map(meansOf)).ranks.every(
      // Tied agents could take each other's ranks, so the interval must hold all of those ranks.
      ({ rank_low, rank_high }, at) =>
        rank_low <= 1 + abilities.filter((other) => other > abilities[at]).length &&
        rank_high >= abilities.filter((other) => other >= abilities[at]).length,
    ),
  );
  expect(trials.filter(Boolean).length / trials.length).toBeGreaterThanOrEqual(0.95);
});

test.skipIf(!data)("SWE-bench Verified's 134 agents", { tags: ['slow'] }, async () => {
  const workspace = newPath();
  await importResults({ workspace, files: [join(data ?? '', 'swebench/verified_matrix.csv')] });
  const { problems, ranking, pairwise }: RankResult = await rank({ workspace, all: true });
  const decided = pairwise.filter(({ significant }) => significant);
  expect([problems, ranking.length, pairwise.length, decided.length]).toEqual([500, 134, 8911, 6616]);
  expect([...ranking.slice(0, 3), ranking.at(-1)]).toMatchObject([
    { solved: 396, rank: 1, rank_low: 1, rank_high: 19 },
    { solved: 396, rank: 1, rank_low: 1, rank_high: 20 },
    { solved: 394, rank: 3, rank_low: 1, rank_high: 22 },
    { name: '20231010_rag_gpt35', solved: 2, rank: 134, rank_low: 131, rank_high: 134 },
  ]);
});
