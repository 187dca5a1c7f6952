// The part of jstat that we call. It ships no types.
declare module 'jstat' {
  const jStat: {
    ibeta(x: number, a: number, b: number): number;
    normal: { cdf(x: number, mean: number, deviation: number): number };
    studentt: { inv(p: number, df: number): number };
  };
  export default jStat;
}
