import jStat from 'jstat';

export const Z_95 = 1.959963984540054;

export const logistic = (x: number): number => 1 / (1 + Math.exp(-x));

/** ln(1 + e^x), without overflow. */
export const softplus = (x: number): number => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));

/** P(Z > z). For a large z, jstat rounds to 0, so we use Laplace's continued fraction there. */
export function normalTail(z: number): number {
  if (z < 4) return jStat.normal.cdf(-z, 0, 1);
  let fraction = z;
  for (let depth = 40; depth > 0; depth--) fraction = z + depth / fraction;
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI) / fraction;
}

export const twoSidedT = (t: number, df: number): number => jStat.ibeta(df / (df + t * t), df / 2, 0.5);

/** The multiple of a standard error that gives a 95% interval. */
export const t95 = (df: number): number => jStat.studentt.inv(0.975, df);
