import { expect, test } from 'vitest';
import { toCsv } from '../../src/core/csv.js';
import { toJson } from '../../src/core/json.js';
import { toTextTable } from '../../src/figures/tables/text-table.js';

const column = (...values: (string | number | null)[]) => ({
  columns: ['a'],
  rows: values.map((a) => ({ a })),
});

test('CSV keeps text as text, numbers as numbers, and NULL apart from empty', () => {
  expect(toCsv(column('=1+1', '@x', -1.5, 'say "a,b"', '', null)).split('\n')).toEqual([
    'a',
    "'=1+1",
    "'@x",
    '-1.5',
    '"say ""a,b"""',
    '""',
    '',
    '',
  ]);
});

test('JSON keeps every digit of a large integer', () => {
  expect(toJson({ n: [2n ** 63n, -1n], text: '12' })).toBe('{"n":[9223372036854775808,-1],"text":"12"}');
});

test('a text table escapes control characters, and says when it is cut', () => {
  expect(toTextTable(column('\x1b[2Jx'))).toBe('a\n\\u001b[2Jx\n');
  expect(toTextTable(column(...Array.from({ length: 502 }, (_, n) => n)))).toContain('and 2 more rows');
});
