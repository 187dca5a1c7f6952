// The map's box without a browser: its geometry, and the server's answer for any box.
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { sum } from '../../src/core/collections.js';
import { Snapshot } from '../../src/db/explorer/snapshot.js';
import { axisOf } from '../../src/explorer/page/map/axis.js';
import { type Box, boxBetween, movedBox, sidesOf } from '../../src/explorer/page/map/box.js';
import { difficultyMap, mapSchema } from '../../src/explorer/views/map.js';
import { copyViews } from '../../src/explorer/views/prepare.js';

const spot = fc.record({ x: fc.integer({ min: 20, max: 380 }), y: fc.integer({ min: 20, max: 380 }) });

test.each([
  ['metrics', axisOf('x', 'code_line_count', 1, 414, 800), axisOf('y', 'pagerank', 0, 3e-7, 800)],
  ['own columns', axisOf('x', 'own', -5e9, 1e12, 800), axisOf('y', 'constant', 2024, 2024, 800)],
])('on %s, a box lies where it was dragged, and comes back from a move unchanged', (_name, x, y) => {
  const axes = { x, y };
  const pixelsOf = (box: Box) => [...sidesOf(box, axes, 'x'), ...sidesOf(box, axes, 'y')].map(Math.round);
  fc.assert(
    fc.property(spot, spot, spot, (from, to, shift) => {
      const box = boxBetween(axes, from, to);
      const sides = [from.x, to.x].sort((a, b) => a - b).concat([from.y, to.y].sort((a, b) => a - b));
      expect(pixelsOf(box)).toEqual(sides);
      const moved = movedBox(box, axes, { x: 0, y: 0 }, shift);
      expect(pixelsOf(moved)).toEqual(sides.map((side, at) => side + (at < 2 ? shift.x : shift.y)));
      expect(movedBox(moved, axes, shift, { x: 0, y: 0 })).toEqual(box);
    }),
    { numRuns: 40 },
  );
});

test('the points inside a box are its functions, also where its edge cuts a group or lies on a value', async () => {
  const snapshot = await Snapshot.open(null);
  onTestFinished(() => snapshot.retire());
  await copyViews(snapshot);
  await snapshot.rows(`INSERT INTO memory.functions (function_id, halstead_volume, harmonic)
    SELECT range, CASE WHEN range % 100 > 0 THEN range % 997 / 7 END, range % 89 / 97 FROM range(4000)`);
  const boxes: Box[] = [
    {},
    { y0: 0.5 },
    { x0: 100.2, x1: 101, y0: 0.7, y1: 0.72 },
    { x0: 300 / 7, x1: 900 / 7, y0: 30 / 97, y1: 30 / 97 },
  ];
  for (const box of boxes) {
    const { x0 = -1, x1 = 1000, y0 = -1, y1 = 1 } = box;
    const has = (x: number, y: number): boolean => x >= x0 && x <= x1 && y >= y0 && y <= y1;
    const { length } = Array.from({ length: 4000 }, (_, at) => at).filter(
      (at) => at % 100 > 0 && has((at % 997) / 7, (at % 89) / 97),
    );
    const input = mapSchema.parse({ x: 'halstead_volume', y: 'harmonic', ...box });
    const { points, selected } = await difficultyMap(snapshot, input);
    const queried = await snapshot.rows(selected.sql.replace('FROM ', 'FROM memory.'));
    const drawn = sum(points.map(({ x, y, functions }) => (has(x, y) ? functions : 0)));
    expect([drawn, selected.total, queried.length]).toEqual([length, length, length]);
  }
});
