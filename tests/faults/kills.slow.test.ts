import { beforeAll, test } from 'vitest';
import { unbrokenStudy } from '../support/kills.js';

let study: Awaited<ReturnType<typeof unbrokenStudy>>;
beforeAll(async () => {
  study = await unbrokenStudy();
});

test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])(
  "five kills with seed %i leave an unbroken run's records",
  (seed) => study.survive(seed, 5),
);
