// Reads the file of a `replay:` agent, which has one answer in each row.
import { snakeCase } from '../../core/snake-case.js';
import { someNames } from '../../core/wording.js';
import type { AnswerRow } from '../../pipeline/eval/answers.js';
import { faultIn } from '../files/fault.js';
import type { InputFile } from '../files/input-file.js';
import { readJson } from '../files/json.js';
import { agentFromPath, nameAt } from '../results/names.js';
import { readDelimited } from '../tables/delimited.js';
import { faultAt, type Grid, isBlank } from '../tables/grid.js';
import { gridOf } from '../tables/records.js';

const MAX_ANSWER_MB = 5;
const MAX_SAMPLE = 1_000_000;

/** The names that each column may have. If a file has several of them, the first counts. */
const COLUMNS = {
  agent: ['agent', 'model_name_or_path', 'model'],
  sample: ['sample'],
  problem_id: ['problem_id', 'instance_id'],
  repo: ['repo'],
  path: ['path'],
  qualname: ['qualname'],
  code: ['code'],
  body: ['body'],
  // A file that has SWE-bench's `model_patch` may also have the correct fix, as `patch`.
  patch: ['model_patch', 'patch'],
} as const;
const FORMS = ['code', 'body', 'patch'] as const;

type Column = keyof typeof COLUMNS;

function positionIn(header: string[], column: Column): number {
  const names = header.map(snakeCase);
  return COLUMNS[column].map((name) => names.indexOf(name)).find((at) => at >= 0) ?? -1;
}

const namesProblems = (header: string[]): boolean =>
  positionIn(header, 'problem_id') >= 0 || positionIn(header, 'qualname') >= 0;

function gridIn({ path, kind, text, entries }: InputFile): Grid {
  if (kind === 'zip') throw faultIn(path, 'it is a zip archive. Give a CSV, JSON Lines or Parquet file.');
  return kind === 'text'
    ? readDelimited(path, text, namesProblems, () => true)
    : gridOf(path, kind === 'json' ? readJson(path, text, true) : entries, { trims: false });
}

function checkHeader({ file, header, rows }: Grid): void {
  const has = `Its columns are ${someNames(header, 12)}.`;
  if (rows.length === 0) throw faultIn(file, 'it has no answers.');
  if (!namesProblems(header))
    throw faultIn(file, `it needs the column problem_id, or the columns repo, path and qualname. ${has}`);
  if (FORMS.every((form) => positionIn(header, form) < 0))
    throw faultIn(file, `it needs one of the columns code (a whole function), body or patch. ${has}`);
  const names = header.map(snakeCase);
  const twice = Object.values(COLUMNS)
    .flat()
    .find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (twice) throw faultIn(file, `it has the column ${twice} twice. Remove one of them.`);
}

function sampleAt(grid: Grid, row: number, column: number): number {
  const cell = grid.rows[row]?.[column] ?? '';
  const sample = /^\d/.test(cell) ? Number(cell.replace(/,0$/, '')) : Number.NaN;
  if (Number.isInteger(sample) && sample <= MAX_SAMPLE) return sample;
  throw faultAt(
    grid,
    row,
    `sample must be a whole number from 0 to ${MAX_SAMPLE}, not ${JSON.stringify(cell)}.`,
  );
}

export function readAnswers(file: InputFile): AnswerRow[] {
  const raw = gridIn(file);
  checkHeader(raw);
  const grid = { ...raw, rows: raw.rows.map((cells) => cells.map((cell) => cell.trim())) };
  const at = Object.fromEntries(
    Object.keys(COLUMNS).map((column) => [column, positionIn(raw.header, column as Column)]),
  ) as Record<Column, number>;
  const onlyAgent = agentFromPath(file);

  return grid.rows.map((cells, row) => {
    const given = (column: Column): string | undefined => {
      const cell = cells[at[column]] ?? '';
      return cell === '' || (column !== 'qualname' && column !== 'repo' && isBlank(cell)) ? undefined : cell;
    };
    const [form = given('qualname') ? 'code' : 'patch', second] = FORMS.filter(given);
    if (second) throw faultAt(grid, row, `it has both ${form} and ${second}. Give only one of them.`);
    const text = given(form) ? (raw.rows[row]?.[at[form]] ?? '').replace(/\r\n/g, '\n') : '';
    if (text.length > MAX_ANSWER_MB * 2 ** 20)
      throw faultAt(grid, row, `the answer is larger than the limit of ${MAX_ANSWER_MB} MB.`);
    if (!given('problem_id') && !given('qualname'))
      throw faultAt(grid, row, 'it names no problem. Fill in problem_id or qualname, or remove the line.');
    return {
      place: `${file.path}, ${file.kind === 'parquet' ? 'row' : 'line'} ${grid.lines[row]}`,
      agent: at.agent < 0 ? onlyAgent : nameAt(grid, row, [at.agent]),
      sample: at.sample < 0 ? undefined : sampleAt(grid, row, at.sample),
      problem_id: given('problem_id') && nameAt(grid, row, [at.problem_id]),
      repo: given('repo'),
      path: given('path')?.replaceAll('\\', '/').replace(/^\.\//, ''),
      qualname: given('qualname'),
      form,
      text,
    };
  });
}
