// What is wrong with a query, and where in its text.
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

/** The binder counts bytes, in a text where each Unicode space outside quotes has become a plain one. */
export function offsetOfByte(sql: string, byte: number): number {
  const parsed = sql.replace(UNICODE_SPACE, (_space, quoted?: string) => quoted ?? ' ');
  return Buffer.from(parsed).subarray(0, byte).toString().length;
}

/** The parser counts code points. */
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
 * Reads an error of a connection that has errors_as_json. `locations` are the bytes at which parts of the query
 * start: a failure inside a view gives a place in the view's own text, which would mislead.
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
