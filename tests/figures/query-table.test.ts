import { expect, test } from 'vitest';
import { toMarkdownTable } from '../../src/core/markdown.js';
import { toLatexTabulars } from '../../src/figures/tables/latex.js';
import { querySheet } from '../../src/figures/tables/query.js';

test('text is escaped, and the numbers of a column are rounded alike', () => {
  const sheet = querySheet({
    columns: ['a_b', 'n', 'mean', 'p'],
    rows: [
      { a_b: '5% |\n&', n: 2026, mean: -1 / 3, p: 1.2e-7 },
      { a_b: null, n: 0, mean: 12, p: 0.5 },
    ],
  });
  expect(toMarkdownTable(sheet).split('\n')).toEqual([
    '| a\\_b | n | mean | p |',
    '| --- | ---: | ---: | ---: |',
    '| 5% \\| \\& | 2026 | -0.333 | 1.20e-7 |',
    '| – | 0 | 12.000 | 0.5000 |',
    '',
  ]);
  expect(toLatexTabulars(sheet)).toContain('5\\% \\textbar{} \\& & 2026 & $-$0.333 & 1.20e-7 \\\\\n-- & 0 &');
});

test.each([
  [0, 1],
  [601, 16],
])('%i rows are all in %i tabulars', (length, tabulars) => {
  const latex = toLatexTabulars(
    querySheet({ columns: ['n'], rows: Array.from({ length }, (_, n) => ({ n })) }),
  );
  expect(new Set(latex.match(/^\d+ /gm)).size).toBe(length);
  expect(latex.match(/\\toprule\nn /g)).toHaveLength(tabulars);
});
