import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tally } from '../../src/core/collections.js';
import type { JsonRecord } from '../../src/import/files/json.js';
import { fillCells } from '../../src/pipeline/corrupt/refill.js';
import type { Member } from '../../src/schema/set.js';

const rowsOf = fc.array(fc.record({ cell: fc.nat(2), repo: fc.nat(2), isGood: fc.boolean() }), {
  minLength: 4,
  maxLength: 80,
});

async function fill(
  rows: { cell: number; repo: number; isGood: boolean }[],
  maxPerRepo: number | null,
  looksAhead: boolean,
) {
  const all = rows.map(
    ({ cell, repo }, at) => ({ function_id: String(at), stratum: `c${cell}`, repo_id: `r${repo}` }) as Member,
  );
  const tried: string[] = [];
  const entries = await fillCells(
    { members: all.slice(0, 3), reserve: all.slice(3), maxPerRepo, looksAhead },
    async (batch) => {
      tried.push(...batch.map(({ function_id }) => function_id));
      return batch.map(({ function_id }) => ({
        problem_id: null,
        rejection: rows[Number(function_id)].isGood ? null : 'too_few_failing',
        is_confirmed: false,
      }));
    },
  );
  return { entries, tried, kept: entries.filter(({ rejection }) => rejection === null) };
}

const idsOf = (entries: JsonRecord[]): number[] =>
  entries.map(({ function_id }) => Number(function_id)).sort((a, b) => a - b);

test('each cell ends with its first good functions, whether or not tries run ahead', async () => {
  await fc.assert(
    fc.asyncProperty(rowsOf, async (rows) => {
      const places = tally(rows.slice(0, 3).map(({ cell }) => String(cell)));
      const expected = rows.flatMap(({ cell, isGood }, at) => (isGood && places[cell]-- > 0 ? [at] : []));
      const [careful, eager] = [await fill(rows, null, false), await fill(rows, null, true)];
      expect(idsOf(careful.kept)).toEqual(expected);
      expect(idsOf(eager.entries)).toEqual(idsOf(careful.entries));
      expect(careful.tried).toHaveLength(careful.entries.length);
    }),
    { seed: 1 },
  );
});

test('refills keep the cap on each repository', async () => {
  await fc.assert(
    fc.asyncProperty(rowsOf, fc.boolean(), async (rows, looksAhead) => {
      const { kept } = await fill(
        rows.map((row, at) => (at < 3 ? { ...row, repo: at } : row)),
        1,
        looksAhead,
      );
      expect(new Set(kept.map(({ repo_id }) => repo_id)).size).toBe(kept.length);
    }),
    { seed: 1 },
  );
});

test('a function whose repository failed keeps its place', async () => {
  const [member, spare] = ['a', 'b'].map(
    (function_id) => ({ function_id, stratum: null, repo_id: 'r' }) as Member,
  );
  const entries = await fillCells(
    { members: [member], reserve: [spare], maxPerRepo: null, looksAhead: true },
    async (batch) => batch.map(() => ({ problem_id: null, rejection: 'repo_failed', is_confirmed: false })),
  );
  expect(entries.map(({ function_id }) => function_id)).toEqual(['a']);
});
