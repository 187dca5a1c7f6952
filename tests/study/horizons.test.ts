// Horizons where a plain formula would mislead. tests/stats/conformance.test.ts checks the usual case.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { statsSheets } from '../../src/figures/tables/stats.js';
import { importFeatures, importResults, plot } from '../../src/index.js';
import { smallCorpus } from '../support/corpus.js';
import { copyWorkspace } from '../support/fixtures.js';
import { newPath } from '../support/folders.js';
import { fileOf, outcomes, statsOf } from '../support/studies.js';

/** Each agent's outcomes on functions of 1 to 40 lines. */
const MARKS = {
  all: '1'.repeat(40),
  flat: '1001'.repeat(10),
  none: '0'.repeat(40),
  rising: `${'0'.repeat(14)}100101011011${'1'.repeat(14)}`,
  sharp: '1'.repeat(20) + '0'.repeat(20),
  strong: `${'1'.repeat(24)}0111011101101101`,
};
const workspace = copyWorkspace(await smallCorpus(), newPath());
const file = fileOf(
  Object.entries(MARKS).flatMap(([agent, marks]) =>
    outcomes(agent, marks, (at) => ({ code_line_count: at + 1 })),
  ),
);
await importResults({ workspace, files: [file] });
const result = await statsOf<'curves'>(workspace, { curve: 'code_line_count' });
const of = (agent: string) => result.horizons.filter(({ solver }) => solver === agent);

test('a horizon outside the observed range is a bound', () => {
  expect(of('strong')[0]).toMatchObject({
    value: null,
    bound: 'above',
    at_least: 40,
    high: null,
    method: 'fieller',
  });
  expect(of('all')).toMatchObject([
    { value: null, bound: 'above', at_least: 40, low: 35, high: null },
    { value: null, bound: 'above', at_least: 40, low: 24, high: null },
  ]);
  expect(of('none')[0]).toMatchObject({ value: null, bound: 'below', at_most: 1, low: null, high: 6 });
  const numbers = result.horizons.flatMap(({ value, low, high }) => [value ?? 1, low ?? 1, high ?? 1]);
  expect(numbers.filter((number) => !(number >= 1 && number <= 40))).toEqual([]);
});

test('perfect separation gives a bracket', () => {
  expect(of('sharp')).toMatchObject([
    { value: null, bound: 'between', at_least: 20, at_most: 21, low: 15, high: 26, method: 'bracket' },
    { value: null, bound: 'between', low: 4, high: 23 },
  ]);
  expect(statsSheets(result)[0]?.rows.map((row) => row.slice(3, 5))).toEqual(
    expect.arrayContaining([
      ['20 to 21', '15 to 26'],
      ['> 40', 'at least 35'],
      ['< 1', 'at most 6'],
    ]),
  );
});

test('a flat or rising curve is named', () => {
  expect(of('flat')[0]).toMatchObject({ low: null, high: null });
  const [half, most] = of('rising');
  expect(half).toMatchObject({ is_rising: true, value: expect.closeTo(20, -0.5) });
  const order = [half?.low, half?.value, most?.value, most?.high].map(Number);
  expect(order).toEqual(order.toSorted((a, b) => a - b));
  expect(result.notices.map(({ message }) => message).join('\n')).toMatch(
    /"flat", the rate does not clearly change[\s\S]*"rising", the rate rises/,
  );
});

test('the figure uses release dates where agents have them, and names the others', async () => {
  const dates = 'agent,released_on\nall,2025-03-01\nsharp,2024-06-01\nstrong,2024-06-01\nnone,2023-01-01\n';
  await importFeatures({ workspace, files: [fileOf(dates, 'agents.csv')] });
  const { path, caption } = await plot({ workspace, figure: 'horizons' });
  expect(readFileSync(path, 'utf8')).toContain('>Release date<');
  expect(caption).toContain('Triangles');
  expect(caption).toMatch(/Not shown for .*"rising": released_on is unknown/);
});
