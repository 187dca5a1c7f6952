import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { nearestPage, PAGE_ROWS, type Sort, type TableValue } from '../../api.js';
import { number } from '../numbers.js';
import { recall, remember } from '../place.js';

export interface Column<Row> {
  /** The field that it shows and sorts by. */
  name: string;
  title?: string;
  hint?: string;
  isNumber?: boolean;
  show?(row: Row): ComponentChildren;
}

export const numberColumn = <Row,>(name: string, title: string, hint?: string): Column<Row> => ({
  name,
  title,
  hint,
  isNumber: true,
});

export interface Position {
  sort: Sort | null;
  page: number;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  pageRows?: number;
}

const fieldOf = (row: unknown, name: string): TableValue => (row as Record<string, TableValue>)[name] ?? null;

function cellOf<Row>(row: Row, { name, show }: Column<Row>): ComponentChildren {
  if (show) return show(row);
  const value = fieldOf(row, name);
  return typeof value === 'number' || value === null ? number(value) : String(value);
}

function Pager(props: {
  page: number;
  size: number;
  total: number;
  onTurn(page: number): void;
}): JSX.Element {
  const { page, size, total, onTurn } = props;
  const last = Math.ceil(total / size) - 1;
  // Use aria-disabled, because a disabled button would lose the keyboard focus.
  const turn = (to: number, label: string): JSX.Element => {
    const isOff = to === page || to < 0 || to > last;
    return (
      <button type="button" aria-disabled={isOff} onClick={() => isOff || onTurn(to)}>
        {label}
      </button>
    );
  };
  return (
    <div class="pager">
      <span class="muted">
        {number(page * size + 1)}–{number(Math.min(total, (page + 1) * size))} of {number(total)}
      </span>
      {last > 1 && turn(0, 'First')}
      {turn(page - 1, 'Previous')}
      {turn(page + 1, 'Next')}
      {last > 1 && turn(last, 'Last')}
    </div>
  );
}

/** One page of a table. The caller does the sorting and the paging. */
export function PagedTable<Row>(
  props: TableProps<Row> & Position & { total: number; isBusy?: boolean; onMove(to: Position): void },
): JSX.Element {
  const { label, columns, rows, sort, page, total, isBusy, onMove, pageRows = PAGE_ROWS } = props;
  const header = ({ name, title = name, hint, isNumber = false }: Column<Row>): JSX.Element => {
    const isSorted = sort?.column === name;
    const next = { column: name, descending: isSorted ? !sort.descending : isNumber };
    const direction = sort?.descending ? 'descending' : 'ascending';
    return (
      <th
        key={name}
        scope="col"
        class={isNumber ? 'number' : ''}
        aria-sort={isSorted ? direction : undefined}
      >
        <button type="button" title={hint} onClick={() => onMove({ sort: next, page: 0 })}>
          {title}
        </button>
      </th>
    );
  };
  return (
    <div class="table" aria-busy={isBusy}>
      <div class="scroll">
        <table aria-label={label}>
          <thead>
            <tr>{columns.map(header)}</tr>
          </thead>
          <tbody>
            {rows.map((row, at) => (
              <tr key={at}>
                {columns.map((column) => (
                  <td key={column.name} class={column.isNumber ? 'number' : ''}>
                    {cellOf(row, column)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {total > pageRows && (
        <Pager page={page} size={pageRows} total={total} onTurn={(to) => onMove({ sort, page: to })} />
      )}
    </div>
  );
}

function sorted<Row>(rows: Row[], sort: Sort | null): Row[] {
  if (!sort) return rows;
  return rows.toSorted((first, second) => {
    const [a, b] = [fieldOf(first, sort.column), fieldOf(second, sort.column)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return (a < b ? -1 : Number(a > b)) * (sort.descending ? -1 : 1);
  });
}

/** A table that has all of its rows in memory, and does its own sorting and paging. */
export function Table<Row>({ rows, pageRows = 15, ...rest }: TableProps<Row>): JSX.Element {
  const [{ sort, page: wanted }, setPosition] = useState(
    recall<Position>(rest.label) ?? { sort: null, page: 0 },
  );
  const move = (to: Position): void => {
    remember(rest.label, to);
    setPosition(to);
  };
  const page = nearestPage(wanted, rows.length, pageRows);
  const shown = sorted(rows, sort).slice(page * pageRows, (page + 1) * pageRows);
  return (
    <PagedTable {...rest} {...{ sort, page, pageRows }} rows={shown} total={rows.length} onMove={move} />
  );
}
