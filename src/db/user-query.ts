// Runs SQL that a user wrote: one SELECT, with named parameters.
import type {
  DuckDBExtractedStatements,
  DuckDBMaterializedResult,
  DuckDBPreparedStatement,
} from '@duckdb/node-api';
import { InputError, messageOf } from '../core/errors.js';
import type { Table } from '../core/table.js';
import { counted } from '../core/wording.js';
import { type Connection, sqlName, sqlString, withDatabase } from './connection.js';
import { duckdb } from './duckdb.js';
import { toPlainValue } from './values.js';

export type Params = Record<string, string | number | boolean>;

const COMMENTS = /--[^\n]*|\/\*[\s\S]*?\*\//g;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/**
 * Parameters from the command line are always text. One that looks like a number is bound as a number, unless the query
 * expects text there.
 */
function bindValue(statement: DuckDBPreparedStatement, position: number, value: Params[string]): void {
  const text = String(value);
  if (statement.parameterTypeId(position) === duckdb.DuckDBTypeId.VARCHAR)
    statement.bindVarchar(position, text);
  else if (typeof value === 'boolean') statement.bindValue(position, value, duckdb.BOOLEAN);
  else if (!NUMBER.test(text)) statement.bindVarchar(position, text);
  else if (/^-?\d{1,18}$/.test(text)) statement.bindValue(position, BigInt(text), duckdb.BIGINT);
  else if (/^-?\d+$/.test(text)) statement.bindVarchar(position, text);
  else statement.bindValue(position, Number(text), duckdb.DOUBLE);
}

export function bind(statement: DuckDBPreparedStatement, params: Params): void {
  const given = new Map(Object.entries(params).map(([name, value]) => [name.toLowerCase(), value]));
  for (let position = 1; position <= statement.parameterCount; position++) {
    const name = statement.parameterName(position);
    const value = given.get(name.toLowerCase());
    if (value === undefined) throw new InputError(`The query needs $${name}. Pass --param ${name}=VALUE.`);
    bindValue(statement, position, value);
    given.delete(name.toLowerCase());
  }
  // An unused parameter is an error. The user probably meant it as a filter, and would get a wrong answer without it.
  const [unused] = given.keys();
  if (unused)
    throw new InputError(
      `The query has no $${unused}. Use the parameter in the query, or remove --param ${unused}.`,
    );
}

export function checkSingle(statements: DuckDBExtractedStatements, sql: string): void {
  if (statements.count === 1) return;
  const next = /\bpivot\b/i.test(sql)
    ? 'A PIVOT counts as several statements unless it lists its values. Write ON column IN (…).'
    : 'Run one statement at a time.';
  throw new InputError(`The query holds ${counted(statements.count, 'statement')}. ${next}`);
}

async function execute(index: Connection, sql: string, params: Params): Promise<DuckDBMaterializedResult> {
  if (/^[\s;]*$/.test(sql.replace(COMMENTS, ''))) {
    throw new InputError('The query is empty. Try: breakpoint sql "SELECT * FROM functions LIMIT 5"');
  }
  let statement: DuckDBPreparedStatement | undefined;
  try {
    const statements = await index.extractStatements(sql);
    checkSingle(statements, sql);
    statement = await statements.prepare(0);
    if (statement.statementType !== duckdb.StatementType.SELECT) {
      throw new InputError(
        'The database is read-only, so only SELECT runs. To save a result, use --format and --out.',
      );
    }
    bind(statement, params);
    return await statement.run();
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = messageOf(error)
      .replace(/^Failed to extract statements: /, '')
      .trim();
    throw new InputError(
      `The query failed. ${cause}\nCorrect it and try again. "breakpoint sql schema" lists the views and their columns.`,
    );
  } finally {
    statement?.destroySync();
  }
}

export async function runUserQuery(index: Connection, sql: string, params: Params): Promise<Table> {
  const result = await execute(index, sql, params);
  return { columns: result.deduplicatedColumnNames(), rows: await result.convertRowObjects(toPlainValue) };
}

/** Writes the result with its SQL types, and returns the number of rows. */
export async function writeUserQuery(
  index: Connection,
  sql: string,
  params: Params,
  file: string,
): Promise<number> {
  const result = await execute(index, sql, params);
  const columns = result
    .deduplicatedColumnNames()
    .map((name, at) => `${sqlName(name)} ${result.columnType(at)}`);
  await withDatabase(':memory:', {}, async (connection) => {
    await connection.run(`CREATE TABLE result (${columns.join(', ')})`);
    const appender = await connection.createAppender('result');
    for (let at = 0; at < result.chunkCount; at++) appender.appendDataChunk(result.getChunk(at));
    appender.closeSync();
    await connection.run(`COPY result TO ${sqlString(file)} (FORMAT parquet)`);
  });
  return result.rowCount;
}
