// Keeps a query's result in memory, so that paging, sorting, charts and CSV downloads do not run the query again.
import type {
  DuckDBDataChunk,
  DuckDBMaterializedResult,
  DuckDBPreparedStatement,
  DuckDBResult,
} from '@duckdb/node-api';
import { sum } from '../../core/collections.js';
import type { Value } from '../../core/table.js';
import type { Connection } from '../connection.js';
import { duckdb } from '../duckdb.js';
import { bind, checkSingle } from '../user-query.js';
import { toPlainValue } from '../values.js';
import { faultOf, QueryFault } from './fault.js';
import { inspectQuery, ONLY_SELECT } from './inspect.js';
import { type LockedIndex, openLockedIndex, withinMemory } from './locked.js';

export interface SortOrder {
  column: number;
  descending: boolean;
}

export interface QueryRequest {
  database: string | null;
  sql: string;
  /** Gives the values of the query's parameters, once their names are known. */
  valuesOf(names: string[]): Record<string, string>;
  rows: number;
  megabytes: number;
}

const BLANK = /^(?:[\s;]|--[^\n]*(?:\n|$)|\/\*(?:[^*]|\*(?!\/))*\*\/)*$/;

const parametersOf = (statement: DuckDBPreparedStatement): string[] =>
  Array.from({ length: statement.parameterCount }, (_, at) => statement.parameterName(at + 1));

/** Reads until there are more than `most` rows. */
async function chunksOf(result: DuckDBResult, most: number): Promise<DuckDBDataChunk[]> {
  const chunks: DuckDBDataChunk[] = [];
  for (let count = 0; count <= most; ) {
    const chunk = await result.fetchChunk();
    if (!chunk?.rowCount) break;
    chunks.push(chunk);
    count += chunk.rowCount;
  }
  return chunks;
}

/** There is no `close` method. Each result has its own process, and is freed when that process ends. */
export class HeldResult {
  readonly rowCount: number;
  /** True if the query returned more rows than the limit, `request.rows`. */
  readonly isCut: boolean;
  #store: Promise<Connection> | undefined;

  private constructor(
    private readonly request: QueryRequest,
    readonly columns: { name: string; type: string }[],
    private readonly chunks: DuckDBDataChunk[],
    /** The chunks can point into the index's memory, so the index must stay open while the chunks are in use. */
    private readonly index: LockedIndex,
  ) {
    const count = sum(chunks.map((chunk) => chunk.rowCount));
    this.rowCount = Math.min(count, request.rows);
    this.isCut = count > request.rows;
  }

  static async run(request: QueryRequest): Promise<HeldResult> {
    const { database, sql, valuesOf, rows, megabytes } = request;
    if (BLANK.test(sql)) throw new QueryFault('The query is empty. Try: SELECT * FROM functions');
    const index = await openLockedIndex(database, megabytes);
    let locations = new Set<number>();
    try {
      const statements = await index.connection.extractStatements(sql);
      checkSingle(statements, sql);
      locations = await inspectQuery(index.connection, sql);
      const statement = await statements.prepare(0);
      if (statement.statementType !== duckdb.StatementType.SELECT) throw new QueryFault(ONLY_SELECT);
      bind(statement, valuesOf(parametersOf(statement)));
      const result = await statement.stream();
      const chunks = await chunksOf(result, rows);
      // A stream that fails in the middle ends without an error, so its rows would look complete. Running the statement
      // again without streaming throws the real error.
      if (result.returnType === duckdb.ResultReturnType.INVALID) {
        await statement.run();
        throw new QueryFault('The query failed after it had returned only some of its rows. Run it again.');
      }
      const columns = result
        .deduplicatedColumnNames()
        .map((name, at) => ({ name, type: String(result.columnType(at)) }));
      return new HeldResult(request, columns, chunks, index);
    } catch (error) {
      index.close();
      throw faultOf(error, sql, locations);
    }
  }

  /** Copying the rows into a table can be as slow as the query, so we wait until a sort, chart or download needs it. */
  async #makeStore(): Promise<Connection> {
    const store = await (
      await duckdb.DuckDBInstance.create(':memory:', withinMemory(this.request.megabytes))
    ).connect();
    await store.run(
      `CREATE TABLE result (${this.columns.map(({ type }, at) => `c${at} ${type}`).join(', ')})`,
    );
    const appender = await store.createAppender('result');
    for (const chunk of this.chunks.splice(0)) {
      appender.appendDataChunk(chunk);
      chunk.reset();
    }
    appender.closeSync();
    this.index.close();
    return store;
  }

  async #run(sql: string): Promise<DuckDBMaterializedResult> {
    this.#store ??= this.#makeStore();
    try {
      return await (await this.#store).run(sql);
    } catch (error) {
      throw faultOf(error, '', new Set());
    }
  }

  #asFetched(offset: number, limit: number): Value[][] {
    const rows: Value[][] = [];
    let start = 0;
    for (const chunk of this.chunks) {
      const end = Math.min(start + chunk.rowCount, offset + limit, this.rowCount);
      for (let at = Math.max(start, offset); at < end; at++)
        rows.push(chunk.convertRowValues(at - start, toPlainValue));
      start += chunk.rowCount;
    }
    return rows;
  }

  #select(columns: string, order: SortOrder | null): string {
    const first = order ? `c${order.column} ${order.descending ? 'DESC' : 'ASC'} NULLS LAST, ` : '';
    return `SELECT ${columns} FROM result WHERE rowid < ${this.rowCount} ORDER BY ${first}rowid`;
  }

  async #rows(sql: string): Promise<Value[][]> {
    return (await this.#run(sql)).convertRows(toPlainValue);
  }

  async page(order: SortOrder | null, offset: number, limit: number): Promise<Value[][]> {
    if (!order && !this.#store) return this.#asFetched(offset, limit);
    // Sorting only the row numbers is faster than sorting whole rows.
    const ids = (await this.#rows(`${this.#select('rowid', order)} LIMIT ${limit} OFFSET ${offset}`)).flat();
    if (ids.length === 0) return [];
    return this.#rows(`FROM result WHERE rowid IN (${ids}) ORDER BY list_position([${ids}], rowid)`);
  }

  /** The given columns of a random sample of at most `most` rows. Every call returns the same rows. */
  sample(columns: number[], most: number): Promise<Value[][]> {
    const names = columns.map((at) => `c${at}`).join(', ');
    const drawn = `SELECT rowid FROM result WHERE rowid < ${this.rowCount} ORDER BY hash(rowid) LIMIT ${most}`;
    return this.#rows(`SELECT ${names} FROM result WHERE rowid IN (${drawn}) ORDER BY rowid`);
  }

  async *batches(order: SortOrder | null): AsyncGenerator<Value[][]> {
    const result = await this.#run(this.#select('*', order));
    for (let at = 0; at < result.chunkCount; at++) yield result.getChunk(at).convertRows(toPlainValue);
  }
}
