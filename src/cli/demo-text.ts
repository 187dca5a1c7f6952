// What the demo prints at its end: a curve, the findings, and the command to try a model.
import { percent } from '../figures/tables/sheet.js';
import { type Finding, QUESTIONS } from '../report/findings/finding.js';
import type { RateRow } from '../study/rate-table.js';

const BAR_WIDTH = 40;
const LINE = /\S.{0,97}(?=\s|$)|\S+/g;

const paragraph = (text: string): string => (text.match(LINE) ?? []).map((line) => `  ${line}\n`).join('');

/** `rows` has one row for each bin of `difficulty`. */
export function curveText(title: string, rows: RateRow[]): string {
  const labels = rows.map(({ difficulty }) => String(difficulty));
  const width = Math.max(...labels.map(({ length }) => length));
  const lines = rows.map(({ rate, solved, counted }, at) => {
    const bar = '█'.repeat(Math.round(BAR_WIDTH * (rate ?? 0))).padEnd(BAR_WIDTH, '·');
    return `  ${labels[at]?.padEnd(width)}  ${bar} ${percent(rate).padStart(6)}  (${solved} of ${counted})\n`;
  });
  return `${title}\n${lines.join('')}`;
}

export const findingsText = (findings: Finding[]): string =>
  findings.map(({ topic, text }) => `${QUESTIONS[topic]}\n${paragraph(text)}`).join('');
