// Reads JSON and JSON Lines from other tools. Python's NaN is read as null, and each record keeps its line number.
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { faultIn } from './fault.js';

/** An element of a file's one array, a line of JSON Lines, or a row of Parquet. */
export interface JsonRecord {
  value: unknown;
  line: number;
}

interface JsonSpan {
  start: number;
  end: number;
  line: number;
  /** The lines on which an array's elements start. */
  elements: number[];
}

/**
 * Duplicate keys are refused to this depth. Such keys name tasks, agents or samples, so a duplicate would hide a
 * result.
 */
const KEYED_DEPTH = 4;
const MAX_DEPTH = 500;
const NUMBER = /NaN|-?Infinity|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** Matches just after a key such as "id" or "task_id". It is used for the formats that are not tables. */
const AFTER_ID_KEY = /(?<="(?:\w*_)?id"\s*:\s*)/y;
/** A prefix that marks a string that was a number in the file. */
export const WAS_NUMBER = '\0';
const COLON_AHEAD = /\s*:/y;

/** The position after the closing quote, or -1 if there is none. */
function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text[before] === '\\') before--;
    if ((at - before) % 2 === 1) return at + 1;
  }
  return -1;
}

/** Finds the top-level values without parsing them. */
class Scanner {
  readonly pieces: JsonSpan[] = [];
  /** The numbers that JSON.parse would refuse or change, each with what takes its place. */
  readonly oddNumbers: [start: number, end: number, json: string][] = [];
  private readonly open: (Set<string> | undefined)[] = [];
  private line = 1;
  private wantsElement = false;

  constructor(
    private readonly file: string,
    private readonly text: string,
    private readonly isTable: boolean,
  ) {
    for (let at = 0; at < text.length; ) at = this.step(at);
  }

  private fault(cause: string): Error {
    return faultIn(`${this.file}, line ${this.line}`, cause);
  }

  private step(at: number): number {
    const { text, open, pieces } = this;
    const char = text[at] as string;
    if (char === '\n') this.line++;
    if (char <= ' ') return at + 1;
    const piece = pieces.at(-1) as JsonSpan;
    if (open.length === 0) {
      if (char !== '{' && char !== '[')
        throw this.fault(`${JSON.stringify(text.slice(at, at + 20))} is outside any JSON record. Remove it.`);
      pieces.push({ start: at, end: text.length, line: this.line, elements: [] });
    } else if (this.wantsElement && char !== ']') piece.elements.push(this.line);
    this.wantsElement =
      open.length === 0 ? char === '[' : open.length === 1 && char === ',' && text[piece.start] === '[';
    if (char === '"') return this.string(at);
    if (char === '{' || char === '[') {
      if (open.push(char === '{' && open.length < KEYED_DEPTH ? new Set() : undefined) > MAX_DEPTH)
        throw this.fault(`it is nested deeper than the limit of ${MAX_DEPTH}.`);
    } else if (char === '}' || char === ']') {
      open.pop();
      if (open.length === 0) piece.end = at + 1;
    } else if ('NI-0123456789'.includes(char)) return this.number(at);
    return at + 1;
  }

  /** Keeps the digits of numeric ids. As doubles, 1.10 would equal 1.1, and two long ids could become equal too. */
  private number(start: number): number {
    NUMBER.lastIndex = AFTER_ID_KEY.lastIndex = start;
    const [written = ''] = NUMBER.exec(this.text) ?? [];
    const end = start + Math.max(1, written.length);
    if (!written || (Number.isFinite(Number(written)) && String(Number(written)) === written)) return end;
    if (!/\d/.test(written)) this.oddNumbers.push([start, end, 'null']);
    else if (this.isTable) this.oddNumbers.push([start, end, JSON.stringify(WAS_NUMBER + written)]);
    else if (AFTER_ID_KEY.test(this.text)) this.oddNumbers.push([start, end, `"${written}"`]);
    return end;
  }

  private string(start: number): number {
    const end = endOfString(this.text, start);
    if (end < 0) return this.text.length;
    const keys = this.open.at(-1);
    COLON_AHEAD.lastIndex = end;
    if (keys && COLON_AHEAD.test(this.text)) {
      const key = this.text.slice(start, end);
      if (keys.has(key)) throw this.fault(`the key ${key.slice(0, 80)} is given twice. Keep one.`);
      keys.add(key);
    }
    return end;
  }
}

function syntaxFault(file: string, text: string, firstLine: number): Error {
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: true });
  const { offset = 0, error } = errors[0] ?? {};
  const line = firstLine + text.slice(0, offset).split('\n').length - 1;
  const cause = (error === undefined ? '' : printParseErrorCode(error))
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return faultIn(
    `${file}, line ${line}`,
    `it is not valid JSON (${cause}). Correct it, or copy the file again if it was cut short.`,
  );
}

/** If `isTable` is true, every number keeps its exact digits, because any column of a table may hold ids. */
export function readJson(file: string, text: string, isTable = false): JsonRecord[] {
  const { pieces, oddNumbers } = new Scanner(file, text, isTable);
  let next = 0;
  return pieces.flatMap(({ start, end, line, elements }): JsonRecord[] => {
    let [plain, done] = ['', start];
    for (let odd = oddNumbers[next]; odd && odd[0] < end; odd = oddNumbers[++next]) {
      plain += `${text.slice(done, odd[0])}${odd[2]}`;
      done = odd[1];
    }
    plain += text.slice(done, end);
    let value: unknown;
    try {
      value = JSON.parse(plain);
    } catch {
      throw syntaxFault(file, plain, line);
    }
    return Array.isArray(value)
      ? value.map((element, at) => ({ value: element, line: elements[at] ?? line }))
      : [{ value, line }];
  });
}
