// Simulated studies for the interval of `stats --weighted`: a stratified draw from a fixed pool, with rejections and refills.
import { groupBy, sum } from '../../../src/core/collections.js';
import { chancesOf, draw, type Limits } from '../../../src/pipeline/select/draw.js';
import { logistic } from '../../../src/stats/distributions.js';
import { generator } from '../../../src/stats/generator.js';
import { mean } from '../../../src/stats/moments.js';
import { type CellSums, estimateRate } from '../../../src/stats/rate.js';
import { normals } from './simulated.js';

export interface Design {
  perCell: number;
  perRepo?: number;
  /** The agent's log odds on a middling problem. */
  ability?: number;
  rejects?: boolean;
  /** Ignores the weights, to show that the simulation can fail. */
  isPlain?: boolean;
}

/** Most functions are small and easy, and one repository has half of them. */
const CELL_SIZES = [700, 250, 100, 50];

export function weightedTrial({
  perCell,
  perRepo = Number.POSITIVE_INFINITY,
  ability = 0,
  rejects,
  isPlain,
}: Design) {
  const fixed = generator(2);
  const noise = normals(fixed);
  const cells = CELL_SIZES.map((size, cell) =>
    Array.from({ length: size }, () => {
      const repo = fixed() < 0.5 ? 0 : Math.ceil(7 * fixed());
      return {
        repo: String(repo),
        chance: logistic(ability + 1 - cell + (repo ? -0.5 : 0.5) + noise()),
        isSound: !rejects || fixed() < 0.3 + 0.2 * cell,
      };
    }),
  );
  const truth = mean(cells.flat().flatMap(({ chance, isSound }) => (isSound ? chance : [])));
  const limits: Limits = { perCell: cells.map(() => perCell), total: Number.POSITIVE_INFINITY, perRepo };
  const chances = Number.isFinite(perRepo) ? chancesOf(cells, limits) : [];
  return ({ uniform }: { uniform(): number }): boolean => {
    // Only the start of each cell's order is ever used.
    for (const rows of cells) {
      for (let at = 0; at < Math.min(rows.length, 10 * perCell); at++)
        rows.splice(at, 0, ...rows.splice(at + Math.floor(uniform() * (rows.length - at)), 1));
    }
    const strata = draw(cells, limits).map((taken, cell): CellSums => {
      const rows = cells[cell] ?? [];
      const last = rows.filter(({ isSound }) => isSound)[perCell - 1];
      const tried = rejects ? rows.slice(0, rows.indexOf(last as never) + 1) : taken;
      const inverse = (repo: string): number => 1 / (chances[cell]?.get(repo) ?? 1);
      const scale = rows.length / sum(tried.map(({ repo }) => inverse(repo)));
      const problems = (groupBy(tried, ({ isSound }) => isSound).get(true) ?? []).map(({ repo, chance }) => {
        const w = isPlain ? 1 : scale * inverse(repo);
        return { w, t: w * Number(uniform() < chance) };
      });
      const total = (part: (one: { w: number; t: number }) => number): number => sum(problems.map(part));
      const [w, t] = [total((one) => one.w), total((one) => one.t)];
      return {
        drawn: tried.length,
        w,
        t,
        ww: total((one) => one.w ** 2),
        wt: total((one) => one.w * one.t),
        tt: total((one) => one.t ** 2),
      };
    });
    const { low, high } = estimateRate(
      strata.map((sums) => ({ ...sums, repo: null, problems: perCell })),
      0,
      strata,
    );
    return (low as number) <= truth && truth <= (high as number);
  };
}
