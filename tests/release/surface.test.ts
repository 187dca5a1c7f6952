import { expect, test } from 'vitest';
import { currentSurface, pinnedSurface } from '../../scripts/surface.js';

const [pinned, current] = [pinnedSurface(), await currentSurface()];

test('no command, flag, column, query, figure or export that was released has gone or changed', () => {
  expect(pinned.filter((name) => !current.includes(name))).toEqual([]);
});

test('each new one is pinned, by "npm run pin"', () => {
  expect(current.filter((name) => !pinned.includes(name))).toEqual([]);
});
