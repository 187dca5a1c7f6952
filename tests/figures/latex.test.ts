import { expect, test } from 'vitest';
import type { Sheet } from '../../src/core/table.js';
import { toLatex, toLatexTabulars } from '../../src/figures/tables/latex.js';
import { escaped } from '../../src/figures/tables/latex-text.js';
import { sheetOf } from '../../src/figures/tables/sheet.js';
import { newFolder } from '../support/folders.js';
import { latexFaults, NO_PDFLATEX } from '../support/pdflatex.js';

const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, at) => 32 + at));
const NAMES = [
  ASCII,
  '[first] *star* \\input{x} --- ,, !` ?`',
  'Zoë Łukasz señor Straße α≥β − × … “quoted” ą þ',
  '模型 модель 🙂\ttab\nline',
  'W'.repeat(120),
  ...[...ASCII].map((character) => character.repeat(40)),
  ...Array.from({ length: 34 }, (_, at) => `2025052${at}_sweagent_claude-4-sonnet-20250514`),
];

const rates = (names: string[], notes: string[] = []): Sheet =>
  sheetOf(
    'Solve rate',
    [...names.entries()],
    [
      ['Agent', ([, name]) => name],
      ['>Solved', ([at]) => `${100 + at}/500`],
      ['>Errors', () => '0'],
      ['>Problems', () => '500'],
      ['>Rate', ([at]) => `${((100 + at) / 5).toFixed(1)}%`],
      ['>95% Wilson', ([at]) => `${at % 90}.1% to ${(at % 90) + 9}.9%`],
      ['>95% by repository', ([at]) => `${at % 90}.0% to 100.0%`],
    ],
    notes,
  );

const wide = sheetOf<number>(
  'Wide',
  [...Array(20).keys()],
  [
    ['', (row) => `metric_with_a_long_name_${row}`],
    ...Array.from({ length: 20 }, (_, column): [string, (row: number) => string] => [
      `>${column + 1}`,
      (row) => `-${1000 + 20 * row + column}.5`,
    ]),
  ],
);

test('a table that is too wide gives its constant columns in the caption', () => {
  const latex = toLatex(rates(['a', 'b']), 1, 'tab:x');
  expect(latex).toContain(
    '\\caption{Solve rate. Errors is always 0. Problems is always 500.}\n\\label{tab:x}',
  );
  expect(latex).toContain('b & 101/500 & 20.2\\% & 1.1--10.9\\% & 1.0--100.0\\% \\\\');
  expect(toLatex(rates(['a', 'b']), 2)).toContain('b & 101/500 & 0 & 500 & 20.2\\% & 1.1\\% to 10.9\\%');
});

test('a table in several parts has each value once, in the row of its name', () => {
  const found = [...toLatex(wide).matchAll(/\$-\$(\d+)\.5/g)].map(([, value]) => Number(value));
  expect(found.sort()).toEqual(Array.from({ length: 400 }, (_, at) => 1000 + at));
  const named = { ...wide, rows: wide.rows.map(([, ...cells], row) => [`m${row}`, ...cells]) };
  for (const [, row, value] of toLatex(named).matchAll(/^m(\d+) & \$-\$(\d+)/gm))
    expect(Math.floor((Number(value) - 1000) / 20)).toBe(Number(row));
});

test('a very long name stays whole, above its numbers', () =>
  expect(toLatex(rates(['livesweagent-claude-opus-4-5-20251215']))).toContain(
    '\\multicolumn{5}{@{}l@{}}{livesweagent-claude-opus-4-5-20251215} \\\\\n & 100/500 & 20.0\\%',
  ));

test('a character that pdflatex lacks is written as its code point', () =>
  expect(escaped('é β 模')).toBe(String.raw`\'{e} $\beta$ {[}U+6A21{]}`));

test.for(['10pt', '11pt,a4paper'])(
  'tables of 134 rows with any names fit a column at %s',
  { tags: ['slow'] },
  (options, { skip }) => {
    skip(Boolean(NO_PDFLATEX), String(NO_PDFLATEX));
    const sheets = [
      rates(NAMES, NAMES.slice(0, 5)),
      rates(NAMES.slice(-3), NAMES),
      rates([]),
      wide,
      sheetOf('Ranks', NAMES.slice(0, 9), [
        ['>Rank', () => '100'],
        ['Agent', String],
        ['>Rate', () => '100.0%'],
      ]),
      sheetOf(
        'Texts',
        NAMES.slice(0, 5),
        NAMES.slice(0, 5).map((head) => [head, (name) => name.repeat(3)]),
      ),
      sheetOf(
        'Small',
        ['a'],
        [
          ['Name', String],
          ['>Count', () => '1'],
        ],
      ),
    ];
    const body = sheets.flatMap((sheet) => [
      toLatex(sheet),
      toLatex(sheet, 2),
      '\\clearpage',
      toLatexTabulars(sheet),
    ]);
    const tex = `\\documentclass[twocolumn,${options}]{article}\\usepackage{booktabs}\\begin{document}\n${body.join('\n')}\\end{document}`;
    expect(NAMES).toHaveLength(134);
    expect(latexFaults(newFolder({ 'tables.tex': tex }), 'tables')).toEqual([]);
  },
);
