// A page of a query's result. Ids link to their views.
import type { ComponentChildren, JSX } from 'preact';
import type { ResultPage, Sort, TableValue } from '../../api.js';
import { IdLink } from './attempts.js';
import { type Column, PagedTable, type Position } from './table.js';

const LINKS = new Map([
  ['function_id', 'function'],
  ['caller_id', 'function'],
  ['callee_id', 'function'],
  ['problem_id', 'problem'],
  ['attempt_id', 'attempt'],
]);
const SHORT = 60;

export const isNumeric = (type: string): boolean =>
  /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\))$/.test(type);

function shown(cell: TableValue): ComponentChildren {
  if (cell === null) return <span class="null">NULL</span>;
  const text = String(cell);
  if (typeof cell === 'number' && !Number.isInteger(cell)) {
    const short = Math.abs(cell) < 100 ? Number(cell.toPrecision(4)) : cell.toFixed(2);
    // 0.99999 must not be shown as the whole number 1.
    return <span title={text}>{typeof short === 'number' && Number.isInteger(short) ? text : short}</span>;
  }
  if (text.length <= SHORT && !text.includes('\n')) return <span class="value">{text}</span>;
  return (
    <details key={text} class="long">
      <summary>{text.slice(0, 200)}</summary>
      <pre>{text}</pre>
    </details>
  );
}

export function ResultTable(props: {
  result: ResultPage;
  sort: Sort | null;
  isBusy: boolean;
  onMove(to: Position): void;
}): JSX.Element {
  const { result, ...rest } = props;
  const cellIn = (row: TableValue[], column: string): TableValue | undefined =>
    row[result.columns.findIndex(({ name }) => name === column)];
  const columns = result.columns.map(({ name, type }, at): Column<TableValue[]> => {
    const view = LINKS.get(name.toLowerCase());
    const show = (row: TableValue[]): ComponentChildren => {
      const cell = row[at] ?? null;
      if (!view || typeof cell !== 'string') return shown(cell);
      const within = { attempt: { run: cellIn(row, 'run') }, problem: { set: cellIn(row, 'set_name') } }[
        view
      ];
      return <IdLink view={view} id={cell} within={within} />;
    };
    return { name, hint: type, isNumber: isNumeric(type), show };
  });
  return <PagedTable label="Result" {...rest} {...result} columns={columns} />;
}
