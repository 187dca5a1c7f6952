// An error in a query, with the position in the query's text where it occurred.
import { InputError, messageOf } from '../../core/errors.js';

export class QueryFault extends InputError {
  constructor(
    message: string,
    /** An offset into the query, in UTF-16 units as an editor counts. */
    readonly position: number | null = null,
    readonly isOutOfMemory = false,
  ) {
    super(message);
  }
}

const UNICODE_SPACE = /('[^']*'|"[^"]*"|--[^\n]*)|[\u00a0\u2000-\u200f\u202f\u205f\u2060\u3000\ufeff]/g;

/**
 * Converts a position from DuckDB's binder to an offset into the query. The binder counts bytes, after each Unicode
 * space outside quotes has been replaced with a plain space.
 */
export function offsetOfByte(sql: string, byte: number): number {
  const parsed = sql.replace(UNICODE_SPACE, (_space, quoted?: string) => quoted ?? ' ');
  return Buffer.from(parsed).subarray(0, byte).toString().length;
}

/** Converts a position from DuckDB's parser, which counts code points, to an offset into the query. */
const offsetOfCharacter = (sql: string, character: number): number =>
  [...sql].slice(0, character).join('').length;

interface DuckDbError {
  exception_type: string;
  exception_message: string;
  position?: string;
}

function reportIn(message: string): DuckDbError | undefined {
  try {
    return JSON.parse(message.slice(message.indexOf('{"exception_type"'), message.lastIndexOf('}') + 1));
  } catch {
    return undefined;
  }
}

/**
 * Reads an error from a connection that has the setting errors_as_json. `locations` are the byte positions at which the
 * parts of the query start. Other positions are dropped, because an error inside a view refers to the view's text.
 */
export function faultOf(error: unknown, sql: string, locations: ReadonlySet<number>): QueryFault {
  if (error instanceof QueryFault) return error;
  const report = reportIn(messageOf(error));
  if (!report) return new QueryFault(messageOf(error), null, /Out of Memory/.test(messageOf(error)));
  const { exception_type: type, exception_message: text } = report;
  const at = Number(report.position);
  let position: number | null = null;
  if (locations.has(at)) position = offsetOfByte(sql, at);
  else if (type === 'Parser' && locations.size === 0 && at >= 0) position = offsetOfCharacter(sql, at);
  return new QueryFault(`${type} Error: ${text}`, position, type === 'Out of Memory');
}
