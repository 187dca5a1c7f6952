// What a function's body needs, and what its file, its repository and its tests tell.
import { beforeAll, expect, test } from 'vitest';
import type { ConfirmedBug } from '../../src/difficulty/features/family.js';
import { unseen } from '../../src/difficulty/features/unseen.js';
import { add, analyze, sql } from '../../src/index.js';
import { removeBody } from '../../src/python/edit.js';
import { dedent, newFolder, newPath } from '../support/folders.js';

const ORDERS = `
  from app.far.away import helper

  LIMIT = 30

  def ship(order, carrier):
      """Sends the order by express."""
      # The comment names secret_code too.
      weight, count = order.weigh(unit="kg"), len(order.items())
      if weight > LIMIT or order.express:
          raise ValueError(f"too heavy: {order.secret_code}")
      return helper(carrier.book(weight * 7, count + 1))

  def copy_one(rows):
      return [row.strip() for row in rows if row]

  def outer():
      def inner():
          return 5 ** 6 ** 7
      return inner

  def empty():
      """Nothing."""
  `;
const workspace = newPath();
const rowOf = async (qualname: string) =>
  (await sql({ workspace, query: 'FROM functions WHERE qualname = $qualname', params: { qualname } }))
    .rows[0];

beforeAll(async () => {
  const files = {
    'app/__init__.py': '',
    'app/orders.py': ORDERS,
    'app/far/__init__.py': '',
    'app/far/away.py': `
      def helper(x):
          return x

      def book(x, y):
          return x - y

      def copy_two(rows):
          return [row.strip() for row in rows if row]
      `,
  };
  await add({ workspace, sources: [newFolder(files)] });
  await analyze({ workspace });
});

test('names and literals are untold if nothing else in the file mentions them', async () => {
  expect(await rowOf('ship')).toMatchObject({
    // weigh, unit, LIMIT, secret_code, helper and book. The docstring mentions express.
    needed_names: 6,
    // The file mentions LIMIT and helper.
    untold_names: 4,
    untold_callees: 2,
    body_literals: 3,
    // Another function has the number 7.
    untold_literals: 2,
    // kg, too, heavy and secret_code.
    untold_words: 4,
    callees_elsewhere: 1,
    untold_distance: 2,
  });
  expect(await rowOf('empty')).toMatchObject({
    needed_names: 0,
    untold_phrases: 0,
    neighbour_similarity: null,
  });
});

test('a copy in another file is a near neighbour, and a function around it is not', async () => {
  // Of its 14 phrases, the file has only the first, which is "return" at the start of a statement.
  expect(await rowOf('copy_one')).toMatchObject({
    neighbour_similarity: 1,
    untold_phrases: 13,
    needed_names: 0,
  });
  expect((await rowOf('outer.inner')).neighbour_similarity).toBeCloseTo(1 / 6);
});

test("a problem's shown tests tell some of what its file does not", async () => {
  const target = { path: 'orders.py', qualname: 'ship', ordinal: 0 };
  const original = Buffer.from(dedent(ORDERS));
  const corrupted = await removeBody(original, target);
  const measure = (...tests: string[]) =>
    unseen.ofBug({
      targets: [target],
      dropped: [],
      original: () => original,
      corrupted: () => corrupted,
      shownTests: () => tests.map((text) => Buffer.from(text)),
    } as unknown as ConfirmedBug);
  expect(measure()).toEqual({ unseen_names: 4, unseen_callees: 2, unseen_literals: 2, only_in_tests: 0 });
  expect(measure('carrier.book = lambda: "kg"')).toEqual({
    unseen_names: 3,
    unseen_callees: 1,
    unseen_literals: 1,
    only_in_tests: 2,
  });
});
