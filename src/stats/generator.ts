/** Uniform numbers strictly between 0 and 1, the same for a seed on every machine (SplitMix32). */
export function generator(seed: number): () => number {
  const mix = (value: number): number => {
    const first = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
    const second = Math.imul(first ^ (first >>> 15), 0x735a2d97);
    return (second ^ (second >>> 15)) >>> 0;
  };
  let state = mix(seed);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    return (mix(state) + 0.5) / 2 ** 32;
  };
}
