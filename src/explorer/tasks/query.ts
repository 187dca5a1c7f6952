// Runs a user's query. Each process runs one query, and then serves all requests for that query's result.
import { toCsv } from '../../core/csv.js';
import { toJson } from '../../core/json.js';
import type { Value } from '../../core/table.js';
import { QueryFault } from '../../db/explorer/fault.js';
import { HeldResult, type SortOrder } from '../../db/explorer/held-result.js';
import {
  type Answer,
  CHART_ROWS,
  nearestPage,
  PAGE_ROWS,
  type Query,
  type ResultPage,
  type Sort,
  type TableValue,
} from '../api.js';
import { type QueryLimits, tooLarge, tooLong } from '../limits.js';

export interface QueryJob extends Query {
  database: string | null;
  limits: QueryLimits;
}

const CELL_CHARACTERS = 2000;
/** A browser takes about 0.1 ms to lay out a cell, so a wide result has fewer rows on a page. */
const PAGE_CELLS = 1500;
/** Extra memory for Node and DuckDB themselves. */
const ALLOWANCE_MB = 200;

let held: Promise<{ result: HeldResult; seconds: number }> | undefined;
let parameters: string[] = [];

/** DuckDB's own memory limit does not count strings and lists being built, or values converted to JavaScript. */
function watchMemory(limits: QueryLimits): NodeJS.Timeout {
  return setInterval(() => {
    if (process.memoryUsage.rss() / 2 ** 20 > limits.megabytes + ALLOWANCE_MB)
      process.send?.({ fatal: tooLarge(limits) });
  }, 25);
}

async function start({ database, sql, params, limits }: QueryJob): NonNullable<typeof held> {
  const started = performance.now();
  const valuesOf = (names: string[]): Record<string, string> => {
    parameters = names;
    const missing = names.find((name) => !Object.hasOwn(params, name));
    if (missing) throw new QueryFault(`Give a value for $${missing}.`);
    return Object.fromEntries(names.map((name) => [name, params[name] as string]));
  };
  const result = await HeldResult.run({ database, sql, valuesOf, ...limits });
  return { result, seconds: (performance.now() - started) / 1000 };
}

async function answer<T>(
  job: QueryJob,
  read: (result: HeldResult, seconds: number) => Promise<T>,
): Promise<Answer<T>> {
  const watch = watchMemory(job.limits);
  try {
    held ??= start(job);
    const { result, seconds } = await held;
    return { parameters, fault: null, result: await read(result, seconds) };
  } catch (error) {
    if (!(error instanceof QueryFault)) throw error;
    const message = error.isOutOfMemory ? tooLarge(job.limits) : error.message;
    return { parameters, fault: { message, position: error.position } };
  } finally {
    clearInterval(watch);
  }
}

function cellOf(value: Value): TableValue {
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return value;
  const text = typeof value === 'object' ? toJson(value) : String(value);
  return text.length > CELL_CHARACTERS ? `${text.slice(0, CELL_CHARACTERS)}…` : text;
}

const placeOf = (result: HeldResult, column: string | undefined): number =>
  result.columns.findIndex(({ name }) => name === column);

function orderOf(result: HeldResult, sort: Sort | null): SortOrder | null {
  const column = placeOf(result, sort?.column);
  return sort && column >= 0 ? { column, descending: sort.descending } : null;
}

export function page(job: QueryJob & { sort: Sort | null; page: number }): Promise<Answer<ResultPage>> {
  return answer(job, async (result, seconds) => {
    const { columns, rowCount: total, isCut } = result;
    const pageRows = Math.min(PAGE_ROWS, Math.max(10, Math.floor(PAGE_CELLS / columns.length)));
    const at = nearestPage(job.page, total, pageRows);
    const rows = await result.page(orderOf(result, job.sort), at * pageRows, pageRows);
    return { columns, rows: rows.map((row) => row.map(cellOf)), page: at, pageRows, total, isCut, seconds };
  });
}

export function sample(job: QueryJob & { columns: string[] }): Promise<Answer<TableValue[][]>> {
  return answer(job, async (result) => {
    const unknown = job.columns.find((column) => placeOf(result, column) < 0);
    if (unknown !== undefined) throw new QueryFault(`The result has no column "${unknown}".`);
    const places = job.columns.map((column) => placeOf(result, column));
    return (await result.sample(places, CHART_ROWS)).map((row) => row.map(cellOf));
  });
}

export function csv(job: QueryJob & { sort: Sort | null }): Promise<Answer<Uint8Array>> {
  return answer(job, async (result) => {
    if (result.isCut) throw new QueryFault(tooLong(job.limits));
    const header = toCsv({ columns: result.columns.map(({ name }) => name), rows: [] });
    // Rows are lists here, so their positions serve as the columns' names.
    const columns = result.columns.map((_, at) => String(at));
    const parts = [Buffer.from(header)];
    for await (const rows of result.batches(orderOf(result, job.sort))) {
      const text = toCsv({ columns, rows: rows as unknown as Record<string, Value>[] });
      parts.push(Buffer.from(text.slice(text.indexOf('\n') + 1)));
      // Yield to the event loop, so that the timer in `watchMemory` can run.
      await new Promise(setImmediate);
    }
    return Buffer.concat(parts);
  });
}
