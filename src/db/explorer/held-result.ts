// A query's result, kept so that its pages, its sorting, its chart and its CSV all come from one run.
import {
  DuckDBInstance,
  type DuckDBPreparedStatement,
  type DuckDBResult,
  ResultReturnType,
  StatementType,
} from '@duckdb/node-api';
import type { Value } from '../../core/table.js';
import type { Connection } from '../connection.js';
import { bind, checkSingle } from '../user-query.js';
import { toPlainValue } from '../values.js';
import { faultOf, QueryFault } from './fault.js';
import { inspectQuery, ONLY_SELECT } from './inspect.js';
import { withinMemory, withLockedIndex } from './locked.js';

export interface Order {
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

/** Copies chunks until there are more than `most` rows, and says whether there were. */
async function copyInto(store: Connection, result: DuckDBResult, most: number): Promise<number> {
  const columns = result.columnTypes().map((type, at) => `c${at} ${type}`);
  await store.run(`CREATE TABLE result (${columns.join(', ')})`);
  const appender = await store.createAppender('result');
  let count = 0;
  while (count <= most) {
    const chunk = await result.fetchChunk();
    if (!chunk?.rowCount) break;
    appender.appendDataChunk(chunk);
    count += chunk.rowCount;
  }
  appender.closeSync();
  return count;
}

/** It has no `close`: it lives in a process of its own, and ends with it. */
export class HeldResult {
  private constructor(
    private readonly store: Connection,
    readonly columns: { name: string; type: string }[],
    readonly rowCount: number,
    /** The query has more rows than the cap. */
    readonly isCut: boolean,
  ) {}

  static async run({ database, sql, valuesOf, rows, megabytes }: QueryRequest): Promise<HeldResult> {
    if (BLANK.test(sql)) throw new QueryFault('The query is empty. Try: SELECT * FROM functions');
    const store = await (await DuckDBInstance.create(':memory:', withinMemory(megabytes))).connect();
    return withLockedIndex(database, megabytes, async (index) => {
      let locations = new Set<number>();
      try {
        const statements = await index.extractStatements(sql);
        checkSingle(statements, sql);
        locations = await inspectQuery(index, sql);
        const statement = await statements.prepare(0);
        if (statement.statementType !== StatementType.SELECT) throw new QueryFault(ONLY_SELECT);
        bind(statement, valuesOf(parametersOf(statement)));
        const result = await statement.stream();
        const count = await copyInto(store, result, rows);
        // A stream that fails part of the way just ends, and its rows would pass for the whole answer.
        if (result.returnType === ResultReturnType.INVALID) {
          await statement.run();
          throw new QueryFault('The query failed part of the way through its rows. Run it again.');
        }
        const columns = result
          .deduplicatedColumnNames()
          .map((name, at) => ({ name, type: String(result.columnType(at)) }));
        return new HeldResult(store, columns, Math.min(count, rows), count > rows);
      } catch (error) {
        throw faultOf(error, sql, locations);
      }
    });
  }

  #select(columns: string, order: Order | null): string {
    const first = order ? `c${order.column} ${order.descending ? 'DESC' : 'ASC'} NULLS LAST, ` : '';
    return `SELECT ${columns} FROM result WHERE rowid < ${this.rowCount} ORDER BY ${first}rowid`;
  }

  async #rows(sql: string): Promise<Value[][]> {
    return (await this.store.run(sql)).convertRows(toPlainValue);
  }

  async page(order: Order | null, offset: number, limit: number): Promise<Value[][]> {
    // Sorting the row numbers alone spares it from carrying every column along.
    const ids = (await this.#rows(`${this.#select('rowid', order)} LIMIT ${limit} OFFSET ${offset}`)).flat();
    if (ids.length === 0) return [];
    return this.#rows(`FROM result WHERE rowid IN (${ids}) ORDER BY list_position([${ids}], rowid)`);
  }

  /** Some columns of at most `most` rows, drawn at random, and the same each time. */
  sample(columns: number[], most: number): Promise<Value[][]> {
    const names = columns.map((at) => `c${at}`).join(', ');
    const drawn = `SELECT rowid FROM result WHERE rowid < ${this.rowCount} ORDER BY hash(rowid) LIMIT ${most}`;
    return this.#rows(`SELECT ${names} FROM result WHERE rowid IN (${drawn}) ORDER BY rowid`);
  }

  async *batches(order: Order | null): AsyncGenerator<Value[][]> {
    const result = await this.store.run(this.#select('*', order));
    for (let at = 0; at < result.chunkCount; at++) yield result.getChunk(at).convertRows(toPlainValue);
  }
}
