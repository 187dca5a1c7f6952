// How often do the 95% intervals of `calibrate --ablate` cover the truth? The truth is the mean estimate over all the
// simulated studies, so it includes the luck of the training folds. Arguments: the number of studies, and the
// number of the first one.
import { ablator } from '../../../src/difficulty/ablation.js';
import { foldsBy } from '../../../src/difficulty/held-out.js';
import { aucDifference, aucEstimate, type Estimate } from '../../../src/stats/auc-interval.js';
import { logistic } from '../../../src/stats/distributions.js';
import { generator } from '../../../src/stats/generator.js';
import { deviation, mean } from '../../../src/stats/moments.js';
import { printTable } from '../engine/setup.js';

const AGENTS = 19;
const REPO_SIZES = [150, 100, 80, 60, 50, 40, 30, 25, 20, 20, 15, 10];

function normals(seed: number): () => number {
  const uniform = generator(seed);
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** Repositories differ in their difficulty, in the size of their functions, and in how much each feature matters. */
function estimates(study: number, held: 'problems' | 'repositories'): Record<string, Estimate> {
  // An interval for held-out problems is about new problems from the same repositories.
  const [ofRepo, normal] = [normals(held === 'problems' ? 0 : 2 * study + 1), normals(2 * study + 2)];
  const uniform = generator(-study - 1);
  const problems = REPO_SIZES.flatMap((count, repo) => {
    const [level, centre, bySize, byNames] = [
      0.7 * ofRepo(),
      0.4 * ofRepo(),
      1 + 0.3 * ofRepo(),
      0.8 + 0.3 * ofRepo(),
    ];
    return Array.from({ length: count }, () => {
      const [size, names, noise] = [centre + normal(), normal(), normal()];
      const difficulty = 1 + level + bySize * size + byNames * names + 1.5 * normal();
      return { repo: String(repo), size, names, noise, difficulty };
    });
  });
  const solved = problems.flatMap(({ difficulty }) =>
    Array.from({ length: AGENTS }, (_, agent) =>
      Number(uniform() < logistic((4 * agent) / AGENTS - 2 - difficulty)),
    ),
  );
  const responses = {
    solvers: AGENTS,
    problems: problems.length,
    starts: Int32Array.from({ length: problems.length + 1 }, (_, at) => at * AGENTS),
    solver: Int32Array.from(solved, (_, cell) => cell % AGENTS),
    trials: new Float64Array(solved.length).fill(1),
    successes: Float64Array.from(solved),
  };
  const features = Object.fromEntries(
    (['size', 'names', 'noise'] as const).map((name) => [name, problems.map((problem) => problem[name])]),
  );
  const families = problems.map((_, at) => String(at));
  const labels = held === 'problems' ? families : problems.map(({ repo }) => repo);
  const partsOf = ablator({ responses, features, families }, foldsBy(labels, 0), labels);
  const all = partsOf(['size', 'names', 'noise']);
  return {
    'AUC of all features': aucEstimate(all),
    'all minus size alone': aucDifference(all, partsOf(['size'])),
    'all minus all but a useless feature': aucDifference(all, partsOf(['size', 'names'])),
  };
}

export function run([count = '200', first = '0']: string[]): void {
  const rows = (['problems', 'repositories'] as const).flatMap((held) => {
    const studies = Array.from({ length: Number(count) }, (_, study) =>
      estimates(Number(first) + study, held),
    );
    return Object.keys(studies[0] ?? {}).map((figure) => {
      const own = studies.map((study) => study[figure] as Estimate);
      const values = own.map(({ value }) => value);
      const truth = mean(values);
      const share = (holds: (low: number, high: number) => boolean): string =>
        `${(100 * mean(own.map(({ low, high }) => Number(low !== null && high !== null && holds(low, high))))).toFixed(1)}%`;
      return {
        'held out': held,
        figure,
        truth: truth.toFixed(4),
        'standard deviation': deviation(values).toFixed(4),
        covered: share((low, high) => low <= truth && truth <= high),
        'above 0': share((low) => low > 0),
      };
    });
  });
  printTable(rows);
}
